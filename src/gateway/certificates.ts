// What these functions say goes into status, so it never holds any of an object's data.
import { bytesToText, decodeBase64 } from '../internal/base64.js';
import type { Source } from '../internal/source.js';
import { isFields } from '../internal/values.js';

const PEM_LABELS = [
  ['tls.crt', 'CERTIFICATE'],
  ['tls.key', 'PRIVATE KEY'],
] as const;

/** What keeps a Secret from being a certificate with its key. We look for PEM armour, and no deeper. */
export function explainBadKeyPair({ fields }: Source): string | undefined {
  for (const [key, label] of PEM_LABELS) {
    // The API server moves `stringData` into `data`, so only manifests have it.
    const plain = textAt(fields.stringData, key);
    const encoded = textAt(fields.data, key);
    if (!(plain ?? encoded)) return `has no ${key}`;
    const text = plain ?? decodeText(encoded ?? '');
    if (!hasArmour(text, label)) return `has no ${label.toLowerCase()} in PEM form in ${key}`;
  }
  return undefined;
}

/** What keeps a ConfigMap from being a bundle of CA certificates. */
export function explainBadAuthority({ fields }: Source): string | undefined {
  return textAt(fields.data, 'ca.crt') || textAt(fields.binaryData, 'ca.crt') ? undefined : 'has no ca.crt';
}

function textAt(data: unknown, key: string): string | undefined {
  const value = isFields(data) ? data[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

function decodeText(base64: string): string {
  const bytes = decodeBase64(base64);
  return bytes ? bytesToText(bytes) : '';
}

const BEGIN = /-----BEGIN ([A-Z\d ]{1,40})-----/g;

/** Whether a block begins and ends whose label ends like this one: `EC PRIVATE KEY` is a `PRIVATE KEY`. */
function hasArmour(text: string, label: string): boolean {
  for (const { 1: found, index } of text.matchAll(BEGIN)) {
    if (found?.endsWith(label)) return text.includes(`-----END ${found}-----`, index);
  }
  return false;
}
