import assert from 'node:assert/strict';

const COMMAND = /^(add|delete|flush) (table|chain|rule|set|map|element) inet (\S+)(?: (\S+))?(?: (.*))?$/;
/** No `"`, `;` or `#` outside one comment at the end. */
const RULE = /^[\w .,:/@{}-]+?(?: comment "[^"\\\n]{1,128}")?$/;

/** The table that a run of transactions leaves. It refuses what the kernel would, and any needless command. */
export class FakeNft {
  chains = new Map<string, { declaration?: string; rules: string[] }>();
  sets = new Map<string, { declaration: string; elements: Map<string, string | undefined> }>();

  load(text: string) {
    assert.match(text, /^[ -~\n]*$/);
    for (const line of text.split('\n').slice(0, -1)) {
      const [, verb, noun, , name, rest] = COMMAND.exec(line) ?? assert.fail(line);
      this[`${verb} ${noun === 'map' ? 'set' : noun}`](name, rest);
    }
    return this;
  }

  'add table'() {}

  'delete table'() {
    this.chains.clear();
    this.sets.clear();
  }

  'add chain'(name, declaration) {
    assert(!this.chains.has(name));
    this.chains.set(name, { declaration, rules: [] });
  }

  'flush chain'(name) {
    assert(this.chains.get(name)!.rules.splice(0).length > 0);
  }

  'delete chain'(name) {
    assert(this.chains.delete(name) && !this.isInUse(name), name);
  }

  'add rule'(name, rule) {
    assert.match(rule, RULE);
    this.requireTargets(rule);
    this.chains.get(name)!.rules.push(rule);
  }

  'add set'(name, declaration) {
    assert(!this.sets.has(name));
    assert.match(declaration, /^\{ type [\w .:]+;(?: comment "[^"\\\n]{1,128}";)? \}$/);
    this.sets.set(name, { declaration, elements: new Map() });
  }

  'delete set'(name) {
    assert(this.sets.delete(name) && !this.isInUse(name), name);
  }

  'add element'(name, list) {
    const { elements } = this.sets.get(name)!;
    for (const [key, verdict] of splitElements(list)) {
      assert(!elements.has(key), key);
      this.requireTargets(verdict ?? '');
      elements.set(key, verdict);
    }
  }

  'delete element'(name, list) {
    for (const [key] of splitElements(list)) assert(this.sets.get(name)!.elements.delete(key), key);
  }

  requireTargets(text: string) {
    for (const name of targetsOf(text)) assert(this.chains.has(name) || this.sets.has(name), name);
  }

  isInUse(name: string) {
    const rules = [...this.chains.values()].flatMap(({ rules }) => rules);
    const verdicts = [...this.sets.values()].flatMap(({ elements }) => [...elements.values()]);
    return [...rules, ...verdicts].some((text) => targetsOf(text ?? '').includes(name));
  }
}

function targetsOf(text: string): string[] {
  return [...text.split(' comment ')[0].matchAll(/(?:@|jump |goto )(\w+)/g)].map((match) => match[1]);
}

function splitElements(list: string): string[][] {
  assert.match(list, /^\{ [\w .,:]+ \}$/);
  return list
    .slice(2, -2)
    .split(', ')
    .map((element) => element.split(' : '));
}
