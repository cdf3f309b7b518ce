import { badArgument } from '../../internal/read/arguments.js';
import type { Callback } from './settings.js';

/** The pattern of a `RegularExpression` match. */
export interface CompiledPattern {
  /** Whether the pattern fits the whole text. */
  readonly fits: (text: string) => boolean;
  /** A path prefix that every text that fits has, if we know one. */
  readonly pathPrefix: string | undefined;
}

/** Compiles with the option `regex`, or else with `RegExp`. Gives `undefined` for a bad pattern. */
export function tryCompile(
  engine: Callback<string> | undefined,
  pattern: string,
): CompiledPattern | undefined {
  let fits: unknown;
  try {
    fits = (engine ?? compileRegExp)(pattern);
  } catch {
    return undefined;
  }
  if (typeof fits !== 'function')
    throw badArgument('options.regex', 'it to return a function that tests a text', fits);
  // We do not know the dialect of the caller's engine. It may ignore case, for example.
  return { fits: fits as CompiledPattern['fits'], pathPrefix: engine ? undefined : findPathPrefix(pattern) };
}

function compileRegExp(pattern: string): CompiledPattern['fits'] {
  // The pattern is compiled alone first. Otherwise `a)|(b` would compile, and escape the anchors.
  const whole = new RegExp(`^(?:${new RegExp(pattern).source})$`);
  return (text) => {
    try {
      return whole.test(text);
    } catch {
      // The engine runs out of stack on some patterns, given megabytes of text.
      return false;
    }
  };
}

/** Whole segments of plain text, up to the end of the pattern or to a slash that is not optional. */
const PLAIN_SEGMENTS = /^\^?((?:\/[\w~-]+)+)(?:\$?$|\/(?![?*{]))/;

/** `/shop/items` for `/shop/items/\d+`. A pattern with alternatives may start in several ways, so it has none. */
function findPathPrefix(pattern: string): string | undefined {
  return pattern.includes('|') ? undefined : PLAIN_SEGMENTS.exec(pattern)?.[1];
}
