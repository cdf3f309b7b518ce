import { readdirSync } from 'node:fs';
import { parse } from 'yaml';
import { type ApiServer, until } from './api-server.js';
import { casePath, readCase } from './shared-cases.js';

/** Installs the Gateway API's CRDs from a folder of the shared cases, and waits until each is established. */
export async function installGatewayCrds(server: ApiServer, folder = 'gateway/crds'): Promise<void> {
  const crds = readdirSync(casePath(folder)).map((file) => parse(readCase(`${folder}/${file}`)));
  for (const crd of crds) {
    if (server.minor < 31 && crd.spec.names.kind === 'TLSRoute') dropIsIpRule(crd);
    const reply = await server.create(crd);
    if (reply.status !== 201) throw new Error(`${crd.metadata.name} was refused: ${reply.body.message}`);
  }
  for (const crd of crds) {
    await until(`${crd.metadata.name} to be established`, async () =>
      (await server.read(crd)).body.status.conditions?.some(
        ({ type, status }: any) => type === 'Established' && status === 'True',
      ),
    );
  }
}

/** CEL has no `isIP` before Kubernetes 1.31, so those servers get the CRD without the one rule that calls it. */
function dropIsIpRule(crd: any): void {
  for (const { schema } of crd.spec.versions) {
    const { hostnames } = schema.openAPIV3Schema.properties.spec.properties;
    const rules = hostnames['x-kubernetes-validations'];
    hostnames['x-kubernetes-validations'] = rules?.filter(({ rule }: any) => !rule.includes('isIP('));
  }
}
