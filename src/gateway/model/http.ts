// What HTTP allows in the text of a request or a response.

export const HTTP_METHODS = [
  'GET',
  'HEAD',
  'POST',
  'PUT',
  'DELETE',
  'CONNECT',
  'OPTIONS',
  'TRACE',
  'PATCH',
] as const;

const TOKEN = /^[\w!#$%&'*+\-.^`|~]+$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to find.
const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f\u2028\u2029]/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to find.
const CONTROLS_AND_TAB = /[\x00-\x1f\x7f\u2028\u2029]/;

/** Whether a text can be a header's name. */
export function isToken(text: string): boolean {
  return TOKEN.test(text);
}

/** Whether a text can be a header's value: it has no line break, and no other control character but tabs. */
export function isHeaderValue(text: string): boolean {
  return !CONTROLS.test(text);
}

/** Replaces each character that a header's value cannot have with a space, as RFC 9110 tells a proxy to. */
export function toHeaderValue(text: string): string {
  return isHeaderValue(text) ? text : text.split(CONTROLS).join(' ');
}

/** Percent-encodes the line breaks and other control characters of a host or a path. */
export function escapeControls(text: string): string {
  return CONTROLS_AND_TAB.test(text)
    ? text.replace(new RegExp(CONTROLS_AND_TAB, 'g'), encodeURIComponent)
    : text;
}

/** A path prefix as it is compared: `/a/` means the same as `/a`, and `/` becomes `""`. */
export function withoutFinalSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path;
}

export function usualPort(scheme: string): number {
  return scheme === 'https' ? 443 : 80;
}
