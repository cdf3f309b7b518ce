const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const PADDING = 61;
const CHARACTERS_PER_CALL = 4096;

/**
 * The bytes of base64 text as the API server reads it: the standard alphabet, with padding, and line
 * breaks ignored. `undefined` for text that it would refuse.
 */
export function decodeBase64(text: string): Uint8Array | undefined {
  const digits = text.replace(/[\r\n]/g, '');
  if (digits.length % 4 !== 0) return undefined;
  const length = digits.length - (digits.endsWith('==') ? 2 : digits.endsWith('=') ? 1 : 0);
  const bytes = new Uint8Array(Math.floor((length * 3) / 4));
  let bits = 0;
  for (let index = 0, written = 0; index < length; index++) {
    const value = digitValue(digits.charCodeAt(index));
    if (value < 0) return undefined;
    bits = (bits << 6) | value;
    // Each digit but the first of four completes a byte, and leaves 4, 2 or 0 bits over.
    if (index % 4 !== 0) bytes[written++] = bits >> (6 - 2 * (index % 4));
  }
  return bytes;
}

function digitValue(code: number): number {
  if (code >= 97) return code <= 122 ? code - 71 : -1;
  if (code >= 65) return code <= 90 ? code - 65 : -1;
  if (code >= 48) return code <= 57 ? code + 4 : -1;
  return code === 43 ? 62 : code === 47 ? 63 : -1;
}

/** Bytes as the API server writes them: padded, and on one line. */
export function encodeBase64(bytes: Uint8Array): string {
  const codes = new Uint8Array(Math.ceil(bytes.length / 3) * 4).fill(PADDING);
  for (let index = 0, written = 0; index < bytes.length; index += 3) {
    const bits = ((bytes[index] ?? 0) << 16) | ((bytes[index + 1] ?? 0) << 8) | (bytes[index + 2] ?? 0);
    const digits = Math.min(3, bytes.length - index) + 1;
    for (let digit = 0; digit < digits; digit++) {
      codes[written++] = ALPHABET.charCodeAt((bits >> (18 - 6 * digit)) & 63);
    }
  }
  return bytesToText(codes);
}

/** One character for each byte, which reads ASCII such as a PEM file. */
export function bytesToText(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0; start < bytes.length; start += CHARACTERS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHARACTERS_PER_CALL));
  }
  return text;
}

/** Text as UTF-8. Half a surrogate pair becomes U+FFFD, as it does when the API server decodes JSON. */
export function encodeUtf8(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length * 3);
  let written = 0;
  for (let index = 0; index < text.length; index++) {
    let code = text.codePointAt(index) ?? 0;
    if (code > 0xffff) index++;
    else if (code >= 0xd800 && code <= 0xdfff) code = 0xfffd;
    const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[written++] = following === 0 ? code : (0xff80 >> following) | (code >> (6 * following));
    for (let left = following - 1; left >= 0; left--) bytes[written++] = 0x80 | ((code >> (6 * left)) & 63);
  }
  return bytes.subarray(0, written);
}
