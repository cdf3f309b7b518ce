// These messages go into status, so they never quote a Secret's or ConfigMap's data.

import { type Fields, isFields } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';

/** Why a Secret is not a certificate with its key, if it is not. Only the PEM form is checked, not the content. */
export function explainBadKeyPair({ fields }: InputObject): string | undefined {
  const certificate = readEntry(fields, 'tls.crt');
  if (certificate === undefined) return 'has no tls.crt';
  const chain = findPemBlocks(certificate, CERTIFICATE);
  if (chain.length === 0 || !chain.every(hasBase64)) return 'has no certificate in PEM form in tls.crt';
  const text = readEntry(fields, 'tls.key');
  if (text === undefined) return 'has no tls.key';
  const [key] = findPemBlocks(text, PRIVATE_KEY);
  if (key && hasPassphrase(key)) return 'has a key with a passphrase in tls.key';
  return key && hasBase64(key) ? undefined : 'has no private key in PEM form in tls.key';
}

/** Why a ConfigMap is not a bundle of CA certificates, if it is not. */
export function explainBadAuthority({ fields }: InputObject): string | undefined {
  return textAt(fields.data, 'ca.crt') || textAt(fields.binaryData, 'ca.crt') ? undefined : 'has no ca.crt';
}

function textAt(data: unknown, key: string): string | undefined {
  const value = isFields(data) ? data[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** The text under a key of a Secret: absent if it is missing or empty, and `""` if it cannot be decoded. */
function readEntry(secret: Fields, key: string): string | undefined {
  // The API server moves `stringData` into `data`, so only manifests have it.
  const plain = textAt(secret.stringData, key);
  const encoded = textAt(secret.data, key);
  if (plain !== undefined || !encoded) return plain || undefined;
  // The API server allows line breaks in base64, but no other white space.
  return [' ', '\t', '\f'].some((space) => encoded.includes(space)) ? '' : decodeText(encoded);
}

/** Every JavaScript runtime has it, but it is not in the language's own types. */
declare function atob(base64: string): string;

/**
 * Decodes base64, ignoring white space; gives `""` for anything else. With `decodeBase64` in place of `atob`,
 * the status of 1,000 HTTPS Gateways takes 1.4 times as long.
 */
function decodeText(base64: string): string {
  try {
    const text = atob(base64);
    // Unlike the API server and OpenSSL, `atob` accepts missing padding.
    return text.length % 3 === 0 || base64.includes('=') ? text : '';
  } catch {
    return '';
  }
}

interface PemBlock {
  readonly label: string;
  /** The text between the BEGIN and END lines. */
  readonly body: string;
}

/** A label may have a word in front, as `EC PRIVATE KEY` has. */
const CERTIFICATE = /-----BEGIN ((?:[A-Z\d]{1,20} )?CERTIFICATE)-----/g;
const PRIVATE_KEY = /-----BEGIN ((?:[A-Z\d]{1,20} )?PRIVATE KEY)-----/g;

/** The blocks that start with such a line. One with no END line has an empty body. */
function findPemBlocks(text: string, beginLine: RegExp): PemBlock[] {
  const begins = [...text.matchAll(beginLine)];
  return begins.map(({ 0: line, 1: label = '', index }, position) => {
    const rest = text.slice(index + line.length, begins[position + 1]?.index);
    return { label, body: rest.slice(0, Math.max(0, rest.indexOf(`-----END ${label}-----`))) };
  });
}

function hasPassphrase({ label, body }: PemBlock): boolean {
  return label.startsWith('ENCRYPTED') || body.includes('Proc-Type: 4,ENCRYPTED');
}

function hasBase64({ body }: PemBlock): boolean {
  return decodeText(body) !== '';
}
