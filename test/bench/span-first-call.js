// Times the first parse and the first computeSpans of this process, for the cluster on standard input.
import { stdin } from 'node:process';
import { buffer } from 'node:stream/consumers';
import { computeSpans } from 'kube-primitives/span';
import { cpuTime } from './measure.js';

const text = (await buffer(stdin)).toString();
let resources;
const parse = cpuTime(() => {
  resources = JSON.parse(text);
});
const compute = cpuTime(() => computeSpans(resources));
console.log(JSON.stringify({ parse, compute }));
