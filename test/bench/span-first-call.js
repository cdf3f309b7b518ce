// Times the first parse and the first computeSpans of this process, for the cluster on standard input.
import { readFileSync } from 'node:fs';
import { computeSpans } from 'kube-primitives/span';
import { cpuTime } from './measure.js';

const text = readFileSync(0, 'utf8');
let resources;
const parse = cpuTime(() => {
  resources = JSON.parse(text);
});
const compute = cpuTime(() => computeSpans(resources));
console.log(JSON.stringify({ parse, compute }));
