import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { quote } from '../internal/data/describe.js';
import { MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_LARGE } from '../internal/data/limits.js';
import { isFields, type OwnFields, setOwn } from '../internal/data/values.js';
import type { Section } from './manifest-text.js';
import { type GoScalar, resolveScalar, toJson, toJsonKey } from './scalars.js';
import { resolveTagged, TAG_PREFIX } from './tags.js';

/** What an anchor names. Until its node has been read it has no value, and an alias of it is a cycle. */
interface Anchor {
  value: GoScalar | object | undefined;
  /** How many values an alias of it makes. */
  size: number;
}

/** Turns the syntax trees of one text into JSON values. */
export class ValueBuilder {
  /** Counted over the whole text, or many small documents could fill the memory between them. */
  private copied = 0;

  /** Whether aliases have made more values than the limit. That is reported, and nothing more is read. */
  get isSpent(): boolean {
    return this.copied > MAX_VALUES;
  }

  /** Whether this many more values may be copied for an alias or a merge. */
  admits(count: number): boolean {
    this.copied += count;
    return !this.isSpent;
  }

  build(root: ParsedNode | null, section: Section): unknown {
    return root && new DocumentReader(section, this).json(root, 1);
  }
}

class DocumentReader {
  private readonly anchors = new Map<string, Anchor>();
  private values = 0;

  constructor(
    private readonly section: Section,
    private readonly budget: ValueBuilder,
  ) {}

  json(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    const value = this.read(node, depth);
    const json = typeof value === 'object' ? value : toJson(value);
    if (json !== undefined) return json;
    return this.report(node, 'invalid-value', 'JSON has no infinity and no NaN; quote it');
  }

  private read(node: ParsedNode, depth: number): GoScalar | object {
    if (isAlias(node)) return this.alias(node, depth);
    if (!node.anchor) return this.content(node, depth);
    const anchor: Anchor = { value: undefined, size: 0 };
    this.anchors.set(node.anchor, anchor);
    const before = this.values;
    anchor.value = this.content(node, depth);
    anchor.size = this.values - before;
    return anchor.value;
  }

  private content(node: Exclude<ParsedNode, Alias.Parsed>, depth: number): GoScalar | object {
    this.values++;
    if (isScalar(node)) return this.scalar(node);
    if (depth > MAX_DEPTH) return this.tooDeep(node);
    if (isMap(node)) return this.map(node, depth);
    return node.items.map((item) => this.json(item, depth + 1));
  }

  private scalar(node: Scalar.Parsed): GoScalar {
    const { source, tag, type } = node;
    if (tag === undefined) return type === 'PLAIN' || type === undefined ? resolveScalar(source) : source;
    const value = resolveTagged(tag, source);
    if (value !== undefined) return value;
    return this.report(node, 'invalid-value', `the value is not a ${tag.replace(TAG_PREFIX, '!!')}`);
  }

  private map(node: YAMLMap.Parsed, depth: number): OwnFields {
    const fields: OwnFields = {};
    for (const { key, value } of node.items) {
      if (isMergeKey(key)) {
        this.merge(fields, this.json(value, depth), key);
      } else {
        const name = this.key(key, node, depth);
        const field = this.json(value, depth + 1);
        if (name !== null) setOwn(fields, name, field);
      }
    }
    return fields;
  }

  private key(node: ParsedNode, map: YAMLMap.Parsed, depth: number): string | null {
    // To YAML, `{{ .Values.name }}` is a map whose key is a map.
    const [start] = map.range;
    if (this.section.text.startsWith('{{', start)) return this.section.reportTemplate(start);
    const key = this.read(node, depth + 1);
    const name = typeof key === 'object' ? undefined : toJsonKey(key);
    return (
      name ??
      this.report(node, 'invalid-value', 'kubectl takes no null, list, map or huge number as a key; quote it')
    );
  }

  /** Unlike the YAML specification, kubectl lets a merge overwrite the keys above it. In a list the first wins. */
  private merge(fields: OwnFields, merged: unknown, key: ParsedNode): void {
    const maps: unknown[] = Array.isArray(merged) ? [...merged].reverse() : [merged];
    for (const map of maps) {
      if (!isFields(map)) {
        if (!this.budget.isSpent) this.report(key, 'invalid-value', '"<<" takes a map or a list of maps');
        return;
      }
      const names = Object.keys(map);
      if (!this.admits(names.length, key)) return;
      for (const name of names) setOwn(fields, name, map[name]);
    }
  }

  private alias(node: Alias.Parsed, depth: number): GoScalar | object {
    if (this.budget.isSpent) return '';
    const anchor = this.anchors.get(node.source);
    if (anchor === undefined) {
      const message = `no anchor ${quote(`&${node.source}`)} comes before this alias in its document`;
      return this.report(node, 'syntax-error', `${message}; quote text that starts with "*"`);
    }
    if (anchor.value === undefined) return this.tooDeep(node);
    if (!this.admits(anchor.size, node)) return '';
    this.values += anchor.size;
    return this.copy(anchor.value, node, depth);
  }

  private copy<T>(value: T, alias: ParsedNode, depth: number): T | object | null {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return this.tooDeep(alias);
    if (Array.isArray(value)) return value.map((item) => this.copy(item, alias, depth + 1));
    const fields: OwnFields = {};
    for (const [name, field] of Object.entries(value))
      setOwn(fields, name, this.copy(field, alias, depth + 1));
    return fields;
  }

  private admits(count: number, node: ParsedNode): boolean {
    if (this.budget.isSpent) return false;
    if (this.budget.admits(count)) return true;
    this.report(node, TOO_LARGE.code, 'aliases and merges expand to more than 4,000,000 values');
    return false;
  }

  private tooDeep(node: ParsedNode): null {
    return this.report(node, TOO_DEEP.code, `the document ${TOO_DEEP.message}`);
  }

  private report(node: ParsedNode, code: string, message: string): null {
    return this.section.report(node.range[0], code, message);
  }
}

function isMergeKey(key: ParsedNode): boolean {
  if (!isScalar(key) || key.source !== '<<') return false;
  return key.tag === undefined ? key.type === 'PLAIN' : key.tag === '!' || key.tag === `${TAG_PREFIX}merge`;
}
