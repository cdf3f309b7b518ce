// Large texts in the forms that kubectl prints, for the tests and the benchmark of parseManifests.

/** A running pod with `managedFields`. Every tenth has a script of several lines. */
export function dumpedPod(index) {
  const name = `web-${index}`;
  const container = {
    args:
      index % 10 === 0
        ? [`set -e\necho "starting ${name}"\nexec /bin/web --port 8080\n`]
        : ['--port', '8080'],
    image: 'example.com/shop/web:1.2.3',
    name: 'main',
    ports: [{ containerPort: 8080, name: 'http', protocol: 'TCP' }],
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
  };
  const owned = (fields) =>
    Object.fromEntries([['.', {}], ...Object.keys(fields).map((field) => [`f:${field}`, {}])]);
  const labels = { 'app.kubernetes.io/name': 'web', 'pod-template-hash': '5d8f7c9b6d' };
  const time = '2025-01-02T03:04:05Z';
  const fieldsV1 = {
    'f:metadata': { 'f:labels': owned(labels) },
    'f:spec': { 'f:containers': { 'k:{"name":"main"}': owned(container) } },
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      creationTimestamp: time,
      labels,
      managedFields: [
        {
          apiVersion: 'v1',
          fieldsType: 'FieldsV1',
          fieldsV1,
          manager: 'kube-controller-manager',
          operation: 'Update',
          time,
        },
      ],
      name,
      namespace: 'shop-production',
      resourceVersion: String(100_000 + index),
      uid: `0b5e7c1a-4f3d-4e8a-9c21-${String(index).padStart(12, 'a')}`,
    },
    spec: { containers: [container], nodeName: `worker-node-pool-${index % 50}` },
    status: { phase: 'Running', podIP: `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}` },
  };
}

const isCollection = (value) => typeof value === 'object' && Object.keys(value).length > 0;
const keyText = (key) => (key === '.' || /^[\w./-]+$/.test(key) ? key : JSON.stringify(key));

/** Lines as `kubectl get -o yaml` prints them. */
export function toYaml(value, indent = '') {
  if (Array.isArray(value)) {
    return value
      .map(
        (item) =>
          `${indent}- ${isCollection(item) ? toYaml(item, `${indent}  `).trimStart() : scalarLine(item, indent)}`,
      )
      .join('');
  }
  const entry = ([key, field]) => {
    if (!isCollection(field)) return `${indent}${key}: ${scalarLine(field, indent)}`;
    return `${indent}${key}:\n${toYaml(field, Array.isArray(field) ? indent : `${indent}  `)}`;
  };
  return Object.entries(value).map(entry).join('');
}

function scalarLine(value, indent) {
  if (typeof value !== 'string' || /^\d+$|^\d{4}-/.test(value)) return `${JSON.stringify(value)}\n`;
  return value.includes('\n') ? `|\n${value.replace(/^(?=.)/gm, `${indent}  `)}` : `${value}\n`;
}

/** Braces, trailing commas and quoted text, as `kubectl get -o kyaml` prints them. */
export function toKyaml(value, indent = '') {
  const inner = `${indent}  `;
  if (typeof value === 'string' && value.includes('\n')) {
    const lines = value.split(/(?<=\n)/).map((line) => `${inner} ${JSON.stringify(line).slice(1, -1)}\\\n`);
    return `"\\\n${lines.join('')}${inner}"`;
  }
  if (!isCollection(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => toKyaml(item, indent)).join(', ')}]`;
  const entries = Object.entries(value).map(
    ([key, field]) => `${inner}${keyText(key)}: ${toKyaml(field, inner)},\n`,
  );
  return `{\n${entries.join('')}${indent}}`;
}

export const podList = (count) => ({
  apiVersion: 'v1',
  items: Array.from({ length: count }, (_, index) => dumpedPod(index)),
  kind: 'List',
});

const WARNING = 'Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice\n';
const json = (list) => `${JSON.stringify(list, null, 2)}\n`;
const lineCount = (text) => text.split('\n').length;

/** Each form gives the text of a list. For a text that must be refused, it also gives the line to name. */
export const FORMS = {
  'a List': (list) => ({ text: toYaml(list) }),
  'a List with Windows line ends': (list) => ({ text: toYaml(list).replaceAll('\n', '\r\n') }),
  'a List with an alias': (list) => ({
    text: toYaml(list)
      .replace('apiVersion: v1', 'apiVersion: &version v1')
      .replaceAll('- apiVersion: v1', '- apiVersion: *version'),
  }),
  'a bare list': ({ items }) => ({ text: toYaml(items) }),
  'separate documents': ({ items }) => ({ text: items.map((item) => toYaml(item)).join('---\n') }),
  KYAML: (list) => ({ text: `---\n${toKyaml(list)}\n` }),
  JSON: (list) => ({ text: json(list) }),
  'a List with one bad line': (list) => {
    const text = toYaml(list);
    const at = text.lastIndexOf('    phase:');
    return {
      text: `${text.slice(0, at)}    no colon\n${text.slice(at)}`,
      line: lineCount(text.slice(0, at)),
    };
  },
  'JSON that is cut short': (list) => {
    const text = json(list).slice(0, -100);
    return { text, line: lineCount(text.trimEnd()) };
  },
  'JSON after a warning': (list) => ({ text: WARNING + json(list), line: 1 }),
  'JSON before a warning': (list) => ({ text: json(list) + WARNING, line: lineCount(json(list)) }),
};
