import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ApiServer, findProgram } from './api-server.js';

export function kubeconfigOf({ url, caFile, token }: ApiServer): string {
  return JSON.stringify({
    clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': caFile } }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  });
}

/** Runs some of kube-controller-manager's controllers against a test server. Gives a function that stops them. */
export function startControllers(server: ApiServer, controllers: readonly string[]): () => Promise<void> {
  const kubeconfig = join(dirname(server.caFile), 'controller-manager.json');
  writeFileSync(kubeconfig, kubeconfigOf(server));
  const flags = [
    `--kubeconfig=${kubeconfig}`,
    `--controllers=${controllers}`,
    '--secure-port=0',
    '--leader-elect=false',
    '--kube-api-qps=500',
    '--kube-api-burst=1000',
  ];
  const child = spawn(findProgram('kube-controller-manager'), flags, { stdio: 'ignore' });
  const exit = once(child, 'exit');
  process.once('exit', () => child.kill('SIGKILL'));
  return async () => {
    child.kill('SIGKILL');
    await exit;
  };
}
