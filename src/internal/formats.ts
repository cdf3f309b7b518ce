/** A form that a string must have, with the words that a message uses for it. */
export interface Format {
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
}

// Each test of length comes first, so that no pattern ever runs over a long text.
const DNS_LABEL_PATTERN = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
const SUBDOMAIN_PATTERN = /^[a-z0-9]+(?:(?:-+|\.)[a-z0-9]+)*$/;
const LABEL_NAME_PATTERN = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;

export const DNS_LABEL: Format = {
  expected: 'at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
  accepts: (text) => text.length <= 63 && DNS_LABEL_PATTERN.test(text),
};

export const DNS_SUBDOMAIN: Format = {
  expected: 'at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
  accepts: (text) => text.length <= 253 && SUBDOMAIN_PATTERN.test(text),
};

export const LABEL_VALUE: Format = {
  expected: 'a label value: at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
  accepts: (text) => text === '' || isLabelName(text),
};

export const LABEL_KEY: Format = {
  expected: 'a label key, such as "app" or "example.com/tier"',
  accepts(text) {
    const slash = text.indexOf('/');
    // The API server refuses `__proto__`. We promise that it is plain data wherever it is a key.
    if (slash < 0) return isLabelName(text) || text === '__proto__';
    return DNS_SUBDOMAIN.accepts(text.slice(0, slash)) && isLabelName(text.slice(slash + 1));
  },
};

function isLabelName(text: string): boolean {
  return text.length <= 63 && LABEL_NAME_PATTERN.test(text);
}
