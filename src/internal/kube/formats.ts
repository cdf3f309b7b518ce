/** A form that a string must have, with the words that a message uses for it. */
export interface Format {
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
}

export const DNS_LABEL: Format = {
  expected: 'at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
  accepts: (text) => text.length <= 63 && isWord(text, 0, text.length, LOWER, DASH),
};

export const DNS_SUBDOMAIN: Format = {
  expected: 'at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
  accepts: (text) => isSubdomain(text, text.length),
};

export const LABEL_VALUE: Format = {
  expected: 'a label value: at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
  accepts: (text) => text === '' || isLabelName(text, 0),
};

export const LABEL_KEY: Format = {
  expected: 'a label key, such as "app" or "example.com/tier"',
  accepts(text) {
    // The API server refuses `__proto__`. We promise that it is plain data wherever it is a key.
    if (isLabelName(text, 0) || text === '__proto__') return true;
    const slash = text.indexOf('/');
    return slash > 0 && isSubdomain(text, slash) && isLabelName(text, slash + 1);
  },
};

// A pod has a dozen such strings. These loops are cheaper to start than a regular expression.

const LOWER = 1;
const UPPER = 2;
const DASH = 4;
const DOT = 8;
const UNDERSCORE = 16;

const CLASSES = /* @__PURE__ */ Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  const position = [/[a-z0-9]/, /[A-Z]/, /-/, /\./, /_/].findIndex((pattern) => pattern.test(character));
  return position < 0 ? 0 : 1 << position;
});

function classAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code < 128 ? (CLASSES[code] as number) : 0;
}

function isLabelName(text: string, start: number): boolean {
  return (
    text.length - start <= 63 && isWord(text, start, text.length, LOWER | UPPER, DASH | DOT | UNDERSCORE)
  );
}

/** Whether a stretch has characters of the classes `ends` throughout, or of `inner` away from its ends. */
function isWord(text: string, start: number, end: number, ends: number, inner: number): boolean {
  if (start >= end || !(classAt(text, start) & ends) || !(classAt(text, end - 1) & ends)) return false;
  for (let index = start + 1; index < end - 1; index++)
    if (!(classAt(text, index) & (ends | inner))) return false;
  return true;
}

function isSubdomain(text: string, end: number): boolean {
  if (end > 253) return false;
  let previous = DOT;
  for (let index = 0; index < end; index++) {
    const current = classAt(text, index);
    // A dot has a letter or digit on both sides.
    if (current !== LOWER && (current === DASH ? previous === DOT : current !== DOT || previous !== LOWER))
      return false;
    previous = current;
  }
  return previous === LOWER;
}
