// These messages go into status, so they never quote a Secret's or ConfigMap's data.
import { bytesToText, decodeBase64 } from '../../internal/data/base64.js';
import { isFields } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';

const PEM_LABELS = [
  ['tls.crt', 'CERTIFICATE'],
  ['tls.key', 'PRIVATE KEY'],
] as const;

/** Why a Secret is not a certificate with its key, if it is not. Only the PEM framing is checked. */
export function explainBadKeyPair({ fields }: InputObject): string | undefined {
  for (const [key, label] of PEM_LABELS) {
    // The API server moves `stringData` into `data`, so only manifests have it.
    const plain = textAt(fields.stringData, key);
    const encoded = textAt(fields.data, key);
    if (!(plain ?? encoded)) return `has no ${key}`;
    const isPem = plain === undefined ? encodesArmour(encoded ?? '', label) : hasArmour(plain, label);
    if (!isPem) return `has no ${label.toLowerCase()} in PEM form in ${key}`;
  }
  return undefined;
}

/** Why a ConfigMap is not a bundle of CA certificates, if it is not. */
export function explainBadAuthority({ fields }: InputObject): string | undefined {
  return textAt(fields.data, 'ca.crt') || textAt(fields.binaryData, 'ca.crt') ? undefined : 'has no ca.crt';
}

function textAt(data: unknown, key: string): string | undefined {
  const value = isFields(data) ? data[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** Enough base64 for a BEGIN or END line. */
const END_LENGTH = 56;
const NOT_ONE_LINE_OF_BASE64 = /[^A-Za-z\d+/=]/;

/** Nearly every file begins and ends with its armour, so its ends are tried before the whole is decoded. */
function encodesArmour(base64: string, label: Label): boolean {
  const isPlain =
    base64.length > 2 * END_LENGTH && base64.length % 4 === 0 && !NOT_ONE_LINE_OF_BASE64.test(base64);
  const ends = isPlain ? base64.slice(0, END_LENGTH) + base64.slice(-END_LENGTH) : '';
  return hasArmour(decodeText(ends), label) || hasArmour(decodeText(base64), label);
}

function decodeText(base64: string): string {
  const bytes = decodeBase64(base64);
  return bytes ? bytesToText(bytes) : '';
}

/** A label may have a word in front, as `EC PRIVATE KEY` has. */
const BEGIN_LINES = {
  CERTIFICATE: /-----BEGIN ((?:[A-Z\d]{1,20} )?CERTIFICATE)-----/,
  'PRIVATE KEY': /-----BEGIN ((?:[A-Z\d]{1,20} )?PRIVATE KEY)-----/,
};

type Label = keyof typeof BEGIN_LINES;

function hasArmour(text: string, label: Label): boolean {
  const begin = BEGIN_LINES[label].exec(text);
  return begin !== null && text.includes(`-----END ${begin[1]}-----`, begin.index);
}
