/** The character codes that YAML gives a meaning. */
export enum Char {
  /** NUL, which `Cursor` adds after the last line. A text that has one of its own is refused before it is read. */
  End = 0,
  Tab = 9,
  Newline = 10,
  Space = 32,
  Exclamation = 33,
  DoubleQuote = 34,
  Hash = 35,
  Ampersand = 38,
  SingleQuote = 39,
  Asterisk = 42,
  Comma = 44,
  Dash = 45,
  Colon = 58,
  Greater = 62,
  Question = 63,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  OpenBrace = 123,
  Pipe = 124,
  CloseBrace = 125,
}

/** A space, a tab, or the end of a line or of the text. Other control characters have been refused. */
export function isBlank(code: number): boolean {
  return code <= Char.Space;
}

export function isSpaceOrTab(code: number): boolean {
  return code === Char.Space || code === Char.Tab;
}

export function isQuote(code: number): boolean {
  return code === Char.DoubleQuote || code === Char.SingleQuote;
}

export function isOpening(code: number): boolean {
  return code === Char.OpenBracket || code === Char.OpenBrace;
}

/** A comma or a closing bracket. */
export function endsFlowEntry(code: number): boolean {
  return code === Char.Comma || code === Char.CloseBracket || code === Char.CloseBrace;
}

/** Whether an anchor or a tag starts here. */
export function startsProperty(code: number): boolean {
  return code === Char.Ampersand || code === Char.Exclamation;
}
