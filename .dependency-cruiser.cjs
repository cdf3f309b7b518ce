// What a file of `src` may import. docs/architecture.md explains the layout.

/** The other modules that each module may import, through their `internal.ts`. */
const USES = {
  policy: 'ip|labels',
  plugins: 'ip|labels|policy',
  span: 'ip|labels|policy',
  nftables: 'ip|span',
  update: 'defaults',
  gateway: 'labels',
  'ip-num': 'ip',
  testing: 'policy|gateway',
};

/** A module's folders in order. Each may import itself and those before it. */
const STAGES = {
  internal: 'data kube read',
  ip: 'ranges print read',
  policy: 'model kinds print cluster evaluate matrix connections query lint prove',
  span: 'events groups tracker feed workers',
  update: 'fields rules read diff patch apply plan readiness bundle',
  gateway: 'model read options references listeners routes policies requests status edits',
};

const allow = (from, to) => ({ from: { path: from }, to: { path: to } });

function allowEarlierStages([module, list]) {
  const stages = list.split(' ');
  const upTo = (index) => stages.slice(0, index + 1).join('|');
  return stages.map((stage, index) => allow(`^src/${module}/${stage}/`, `^src/${module}/(${upTo(index)})/`));
}

module.exports = {
  allowed: [
    allow('^src/index', '^src/(?!yaml|ip-num|testing|internal)[^/]+/index'),
    allow('^src/([^/]+)/[^/]+$', '^src/$1/'),
    allow('^src/(?!internal/)([^/]+)/', '^src/internal/'),
    allow('^src/[^/]+/', '^node_modules/fast-deep-equal/'),
    allow('^src/ip-num/', '^node_modules/ip-num/'),
    allow('^src/plugins/([^/]+)/', '^src/plugins/($1|shared)/'),
    ...Object.entries(STAGES).flatMap(allowEarlierStages),
    ...Object.entries(USES).map(([module, uses]) => allow(`^src/${module}/`, `^src/(${uses})/internal.ts`)),
  ],
  allowedSeverity: 'error',
  forbidden: ['module', 'folder'].map((scope) => ({
    name: 'cycle',
    severity: 'error',
    scope,
    from: {},
    to: { circular: true },
  })),
  options: { tsPreCompilationDeps: true, doNotFollow: 'node_modules', preserveSymlinks: true },
};
