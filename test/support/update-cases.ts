import { readdirSync } from 'node:fs';
import { parseManifests } from '../../src/yaml/index.js';
import { casePath, readCase } from './shared-cases.js';

/** The documents of each public manifest, by the name of its file. */
export function sharedManifests(): Map<string, any[]> {
  const files = readdirSync(casePath('update/manifests')).sort();
  return new Map(
    files.map((file) => [file, parseManifests(readCase(`update/manifests/${file}`)).filter(Boolean)]),
  );
}

/** Each public manifest with the reply that kube-apiserver 1.34 gave to it, and the definitions among them. */
export function recordedObjects() {
  const manifests = sharedManifests();
  const records: { name: string; desired: any; stored: any }[] = JSON.parse(
    readCase('update/stored-1.34.json'),
  ).map(({ file, index, stored }: any) => ({
    name: `${file} ${index} ${stored.kind}`,
    desired: manifests.get(file)?.[index],
    stored,
  }));
  const crds = [...manifests.values()].flat().filter(({ kind }) => kind === 'CustomResourceDefinition');
  return { records, crds };
}
