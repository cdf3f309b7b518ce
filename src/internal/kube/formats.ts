/** A form that a string must have, with the words that a message uses for it. */
export interface Format {
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
}

const LABEL = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/;
const SUBDOMAIN = /^[a-z0-9]+(?:(?:-+|\.)[a-z0-9]+)*$/;
/** A label's value, or the part of its key after the prefix. */
const LABEL_NAME = /^[A-Za-z0-9](?:[-.\w]{0,61}[A-Za-z0-9])?$/;

export const DNS_LABEL: Format = {
  expected: 'at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
  accepts: (text) => LABEL.test(text),
};

export const DNS_SUBDOMAIN: Format = {
  expected: 'at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
  accepts: (text) => text.length <= 253 && SUBDOMAIN.test(text),
};

export const LABEL_VALUE: Format = {
  expected: 'a label value: at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
  accepts: (text) => text === '' || LABEL_NAME.test(text),
};

export const LABEL_KEY: Format = {
  expected: 'a label key, such as "app" or "example.com/tier"',
  accepts(text) {
    // The API server refuses `__proto__`. We accept it, since we promise to treat any key as plain data.
    if (LABEL_NAME.test(text) || text === '__proto__') return true;
    const slash = text.indexOf('/');
    return slash > 0 && DNS_SUBDOMAIN.accepts(text.slice(0, slash)) && LABEL_NAME.test(text.slice(slash + 1));
  },
};
