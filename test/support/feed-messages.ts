// Short ways to write the node feed's messages.

export const member = (key: string, addresses: unknown[], ports: unknown[] = []) => ({
  key,
  addresses,
  ports,
});
export const addGroup = (group: string, ...members: unknown[]) => ({ type: 'addGroup', group, members });
export const patchGroup = (group: string, set: unknown[], remove: unknown[] = []) => ({
  type: 'patchGroup',
  group,
  set,
  remove,
});
export const removeGroup = (group: string) => ({ type: 'removeGroup', group });
export const removePolicy = (policy: string) => ({ type: 'removePolicy', policy });

/** It allows TCP 80 from or to no peer, unless `parts` say otherwise. */
export function feedRule(parts: object = {}) {
  const peers = { anyPeer: false, addressGroups: [], cidrs: [], domainNames: [] };
  const ports = { ports: { TCP: [[80, 80]], UDP: [], SCTP: [] }, portNames: [] };
  return { path: 'spec.ingress[0]', action: 'allow', ...peers, ...ports, ...parts };
}

/** A NetworkPolicy that isolates for ingress, unless `parts` say otherwise. */
export function setPolicy(key: string, appliedTo: string, parts: object = {}) {
  const policy = {
    key,
    tier: 'namespace',
    priority: 0,
    appliedTo,
    isolates: ['ingress'],
    ingress: [],
    egress: [],
  };
  return { type: 'setPolicy', policy: { ...policy, ...parts } };
}

/** Texts that would end a comment, a name or a command if they reached nft as they are. */
export const HOSTILE_TEXTS = [
  'x"; add table inet injected; #',
  'x"\nadd table inet injected\n#',
  'x } ; add table inet injected',
  'x\\',
  '$variable',
  '\0\r\t',
  'é'.repeat(100),
  '\ud800',
  '\ud801',
  '',
  'accept',
  '__proto__',
  `NetworkPolicy/${'n'.repeat(63)}/${'a'.repeat(253)}`,
  `NetworkPolicy/${'n'.repeat(63)}/${'a'.repeat(252)}b`,
];

/** For each text, a policy that lets 192.0.2.3 reach 192.0.2.1 on TCP 80, with the text in every free field. */
export function hostileMessages(texts = HOSTILE_TEXTS) {
  return texts.flatMap((text) => {
    const ports = [{ name: text, protocol: 'TCP', port: 80 }];
    const rule = feedRule({
      path: text,
      addressGroups: [text],
      domainNames: [text],
      ports: { TCP: [], UDP: [], SCTP: [] },
      portNames: [{ name: text }],
    });
    return [
      addGroup(text, member(text, ['192.0.2.3'])),
      addGroup(`${text}!`, member(text, ['192.0.2.1'], ports)),
      setPolicy(text, `${text}!`, { ingress: [rule] }),
    ];
  });
}
