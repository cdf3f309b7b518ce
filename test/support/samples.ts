import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { filesUnder, ROOT } from './build.js';

/** Code from a page or a doc comment. `where` is its file and line. */
export interface Sample {
  readonly where: string;
  readonly file: string;
  readonly code: string;
}

/** The comment lines that say what a statement gives. */
export interface Expectation {
  readonly lines: readonly string[];
  /** Whether code follows at once, so that the last lines may be about that code instead. */
  readonly leadsIntoCode: boolean;
}

export const readText = (file: string) => readFileSync(join(ROOT, file), 'utf8');

/** Every page of the manual. */
export function pages(): string[] {
  const files = ['README.md', 'CHANGELOG.md', ...filesUnder('docs')];
  return files.filter(
    (file) => file.endsWith('.md') && !file.endsWith('.api.md') && existsSync(join(ROOT, file)),
  );
}

/** The TypeScript blocks of a page. */
export function blocksOf(file: string): Sample[] {
  const text = readText(file);
  return [...text.matchAll(/^( *)```(?:ts|typescript)\b.*\n([\s\S]*?)^\1```/gm)].map((match) => ({
    where: `${file}:${lineAt(text, match.index)}`,
    file,
    code: (match[2] ?? '').replace(new RegExp(`^${match[1]}`, 'gm'), ''),
  }));
}

/** The `@example`s of a source file. */
export function examplesOf(file: string): Sample[] {
  const text = readText(file);
  return [...text.matchAll(/(?<=\* )@example\b([\s\S]*?)(?=\n *\* @\w|\*\/)/g)].map((match) => ({
    where: `${file}:${lineAt(text, match.index)}`,
    file,
    code: (match[1] ?? '').replace(/\n *\* ?/g, '\n').replace(/^```.*$/gm, ''),
  }));
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function parseSample(code: string): ts.SourceFile {
  return ts.createSourceFile('sample.ts', code, ts.ScriptTarget.Latest, true);
}

/** The `//` comments that follow an offset, on its line and on the lines directly below. */
export function expectationAt(code: string, offset: number): Expectation | undefined {
  const match = /^((?:[ \t]*\n?[ \t]*\/\/.*)+)(\n[ \t]*[^\s}])?/.exec(code.slice(offset));
  if (!match) return undefined;
  const lines = (match[1] ?? '').trim().split('\n');
  return { lines: lines.map((line) => line.trim().slice(2).trim()), leadsIntoCode: match[2] !== undefined };
}

/** Each text that an expectation may mean, the longest first. */
export function readingsOf({ lines, leadsIntoCode }: Expectation): string[] {
  const all = lines.map((_, dropped) => lines.slice(0, lines.length - dropped).join('\n'));
  return leadsIntoCode ? all : all.slice(0, 1);
}

/** The code with each of the nodes, which are in source order, replaced. */
export function replaceNodes(code: string, edits: readonly (readonly [ts.Node, string])[]): string {
  return edits.reduceRight(
    (text, [node, next]) => text.slice(0, node.getStart()) + next + text.slice(node.end),
    code,
  );
}
