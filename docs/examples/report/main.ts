// npm start [-- FILE_OR_FOLDER…]: what the four primitives say of some manifests.
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { collectResources, compilePolicies, lintPolicies } from 'kube-primitives';
import { Manifests, runTool } from '../load-manifests.js';
import { reachability } from './reachability.js';
import { ipsets, listeners, spans } from './sections.js';
import { pairWithLive, writes } from './writes.js';

const LONGEST_SECTION = 120;

runTool((paths) => {
  const sample = relative('.', fileURLToPath(new URL('cluster', import.meta.url))) || '.';
  const manifests = new Manifests(paths.length > 0 ? paths : [sample]);
  const sections = manifests.use(() => {
    const { documents, pairs } = pairWithLive(manifests.documents);
    const resources = collectResources(documents);
    return {
      'Who may reach whom, and why': reachability(compilePolicies(resources)),
      'Likely mistakes in the policies': lintPolicies(resources).map((finding) =>
        manifests.describe(finding),
      ),
      'The nodes that need each policy': spans(resources),
      'The ipset entries of each ipBlock rule': ipsets(resources),
      'Which objects need a write': writes(pairs, documents),
      'Which listeners serve': listeners(resources),
    };
  });
  const printed = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => {
      const more =
        lines.length > LONGEST_SECTION ? [`… and ${lines.length - LONGEST_SECTION} more lines`] : [];
      return [`## ${title}`, '', ...lines.slice(0, LONGEST_SECTION), ...more].join('\n');
    });
  return printed.join('\n\n') || 'Nothing to report: found no pod, workload, policy, Gateway or live object.';
});
