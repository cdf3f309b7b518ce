import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findProgram } from './api-server.js';

/** What makes any YAML map an object that kubectl will read. */
export const HEAD = 'apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: sample}\n';

/** A case's whole text: `<head>` stands for `HEAD`, and a case without one follows it. */
export function sampleText(text: string): string {
  return /<head>|"kind"/.test(text) ? text.replaceAll('<head>', HEAD) : HEAD + text;
}

export function withoutHead(objects: readonly any[]): unknown[] {
  return objects.map(({ apiVersion: _apiVersion, kind: _kind, metadata: _metadata, ...rest }) => rest);
}

/**
 * The objects that the real kubectl reads from a text, or 'refused'. It runs with `--local`, and its only
 * server is one of ours on 127.0.0.1, which has nothing.
 */
export async function readWithKubectl(text: string): Promise<any[] | 'refused'> {
  const server = createServer((_request, response) => response.writeHead(404).end());
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  const args = [
    ...['patch', '--local', '--filename=-', '--type=merge', '--patch={}', '--output=json'],
    ...['--kubeconfig=/dev/null', `--server=http://127.0.0.1:${(server.address() as AddressInfo).port}`],
  ];
  try {
    return await new Promise((resolve, reject) => {
      const child = execFile(findProgram('kubectl'), args, { maxBuffer: 2 ** 28 }, (error, output) => {
        if (error && error.code !== 1) reject(error);
        else resolve(error ? 'refused' : JSON.parse(`[${output.replaceAll('\n}\n{', '},{')}]`));
      });
      child.stdin?.end(text);
    });
  } finally {
    server.close();
  }
}
