import { bytesToText, decodeBase64 } from '../internal/data/base64.js';
import { type GoScalar, resolveScalar } from './scalars.js';

/** What `!!` stands for. */
export const TAG_PREFIX = 'tag:yaml.org,2002:';

const TIMESTAMP =
  /^\d{4}-\d\d?-\d\d?(?:[Tt]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(?:\.\d+)?)?$/;

/** One well-formed UTF-8 sequence of several bytes, or else one stray byte. */
const NOT_ASCII =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

/** The value of a scalar with a tag, or `undefined` if it does not fit. Any other tag leaves it text. */
export function resolveTagged(tag: string, text: string): GoScalar | undefined {
  const value = resolveScalar(text);
  switch (tag.startsWith(TAG_PREFIX) && tag.slice(TAG_PREFIX.length)) {
    case 'null':
      return value === null ? value : undefined;
    case 'bool':
      return typeof value === 'boolean' ? value : undefined;
    case 'int':
      return typeof value === 'bigint' ? value : undefined;
    case 'float':
      return typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;
    case 'timestamp':
      return TIMESTAMP.test(text) ? text : undefined;
    case 'binary':
      return decodeBinary(text);
    default:
      return text;
  }
}

/** The bytes as UTF-8 text. As in Go, each byte that is not UTF-8 becomes U+FFFD. */
function decodeBinary(base64: string): string | undefined {
  const bytes = decodeBase64(base64);
  if (bytes === undefined) return undefined;
  return bytesToText(bytes).replace(NOT_ASCII, (sequence) =>
    sequence.length === 1
      ? '\uFFFD'
      : decodeURIComponent([...sequence].map((byte) => `%${byte.charCodeAt(0).toString(16)}`).join('')),
  );
}
