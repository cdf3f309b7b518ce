import { tagOf } from './values.js';

const QUOTED_LENGTH = 80;

/** The start of a text that may be long. */
export function shorten(text: string, length: number = QUOTED_LENGTH): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** A user's text for a message: quoted, escaped, and cut short. */
export function quote(text: string): string {
  return JSON.stringify(shorten(text));
}

/** Any value for a message. Never looks inside a list or an object. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return quote(value);
    case 'number':
    case 'boolean':
      return `the ${typeof value} ${value}`;
    case 'undefined':
      return 'nothing';
    case 'object': {
      if (value === null) return 'null';
      if (Array.isArray(value)) return 'a list';
      const tag = tagOf(value);
      return tag === 'Object' ? 'an object' : `a ${shorten(tag)}`;
    }
    default:
      return `a ${typeof value}`;
  }
}

/** A field's name, a map's key or a list's index. */
export type Step = string | number;

const PLAIN_FIELD = /^[A-Za-z_$][\w$-]{0,79}$/;

/** A path one step longer: `spec.ingress`, `ingress[0]` or `data["a.b"]`. */
export function joinPath(path: string, step: Step): string {
  if (typeof step === 'number') return `${path}[${step}]`;
  if (!PLAIN_FIELD.test(step)) return `${path}[${JSON.stringify(shorten(step, 320))}]`;
  return path === '' ? step : `${path}.${step}`;
}
