import * as kube from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';
import { models } from './holders.js';

// @ts-expect-error: bytes are not text
parseManifests(new Uint8Array());
// @ts-expect-error: documents go through collectResources first
kube.compilePolicies(parseManifests(''));
// @ts-expect-error: the field is networkPolicies
kube.compilePolicies({ policies: [models.policy] });
// @ts-expect-error: each field is a list
kube.computeSpans({ pods: models.pod });
// @ts-expect-error: a label's value is a string
kube.lintPolicies({ pods: [{ metadata: { labels: { version: 1 } } }] });
// @ts-expect-error: "no" would be true
kube.computeSpans({ pods: [{ spec: { hostNetwork: 'no' } }] });
// @ts-expect-error: except is a list
kube.ipBlockToCidrs({ cidr: '10.0.0.0/8', except: '10.1.0.0/16' });
// @ts-expect-error: a set is combined with a set
kube.AddressSet.from('10.0.0.0/8').union('10.0.0.1');
// @ts-expect-error: policies do not cover ICMP
kube.compilePolicies({}).check({ from: 'a/b', to: 'a/c', port: 1, protocol: 'ICMP' });
// @ts-expect-error: a query needs a port
kube.compilePolicies({}).check({ from: 'a/b', to: 'a/c' });
// @ts-expect-error: models are compared, not resources
kube.diffPolicies({}, {});
// @ts-expect-error: apply takes a batch
kube.createSpanTracker().apply({ type: 'ADDED', object: models.pod });
// @ts-expect-error: a span is read-only
kube.computeSpans({}).get('')?.add('node');
// @ts-expect-error: a plan of none has no object
kube.planUpdate(models.policy, null).object.spec;
// @ts-expect-error: only a plan to recreate lists immutable fields
kube.planUpdate(models.policy, null).immutable;
// @ts-expect-error: there is no such strategy
kube.resolveListeners({}, { strategy: 'first-wins' });
// @ts-expect-error: routes attach for one controller
kube.attachRoutes({}, {});
// @ts-expect-error: the library has no clock
kube.computeGatewayStatus({}, { controllerName: 'example.com/a' });
