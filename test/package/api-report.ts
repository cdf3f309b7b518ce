// Compares the public API with the reports in docs/api, or with --update rewrites them. api-extractor takes
// one entry point at a time, so it runs on the root and on each module that the root does not re-export.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
  type ExtractorMessage,
} from '@microsoft/api-extractor';
import { freshBuild, MANIFEST, ROOT } from '../support/build.js';
import { SEPARATE_MODULES } from '../support/modules.js';

const update = process.argv.includes('--update');
const { dist } = freshBuild();
mkdirSync(join(ROOT, 'docs/api'), { recursive: true });

for (const entry of ['index', ...SEPARATE_MODULES]) {
  const config = configFor(entry);
  const result = Extractor.invoke(config, { localBuild: update, messageCallback: filterMessage });
  if (result.apiReportChanged && !update) {
    spawnSync('diff', ['-uN', config.reportFilePath, config.reportTempFilePath], { stdio: 'inherit' });
    console.error(`The API of ${entry} has changed. If that is meant, run "npm run api:update" and commit.`);
  }
  if (result.succeeded) console.log(`${entry}: the API report is current`);
  else process.exitCode = 1;
}

function configFor(entry: string): ExtractorConfig {
  const path = join(ROOT, 'api-extractor.json');
  const base = ExtractorConfig.loadFile(path);
  const types = join(dist, `${entry}.d.ts`);
  const { compilerOptions } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8'));
  return ExtractorConfig.prepare({
    configObject: {
      ...base,
      mainEntryPointFilePath: types,
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        ...base.apiReport,
        enabled: true,
        reportFileName: entry === 'index' ? MANIFEST.name : entry,
      },
    },
    configObjectFullPath: path,
    packageJsonFullPath: join(ROOT, 'package.json'),
  });
}

function filterMessage(message: ExtractorMessage): void {
  if (message.messageId.startsWith('console-')) message.handled = true;
  // A separate module may mention a type that users get from the root.
  const name = message.messageId === 'ae-forgotten-export' && /"(\w+)"/.exec(message.text)?.[1];
  if (name && isExportedByRoot(name)) message.logLevel = ExtractorLogLevel.None;
}

function isExportedByRoot(name: string): boolean {
  const exported = new RegExp(`^export \\{.*\\b${name}(,| \\})`, 'm');
  return exported.test(readFileSync(join(dist, 'index.d.ts'), 'utf8'));
}
