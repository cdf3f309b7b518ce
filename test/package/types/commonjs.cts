// `require` has declarations of its own, which must agree across entry points.
import root = require('kube-primitives');
import ip = require('kube-primitives/ip');

root.ipBlockToCidrs(ip.AddressSet.from('10.0.0.0/8').union(root.AddressSet.from('::1')));
