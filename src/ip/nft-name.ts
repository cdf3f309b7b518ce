import type { Format } from '../internal/kube/formats.js';

/** nft has no way to quote the name of a table or set, so a name must be a plain word and not a keyword. */
export const NFT_NAME: Format = {
  expected:
    'a name that is no keyword of nft: at most 255 letters, digits, "_", ".", "/" and "-", starting with a letter or "_"',
  accepts: (text) =>
    text.length <= 255 && /^[A-Za-z_][\w./-]*$/.test(text) && !KEYWORDS.split(/\s+/).includes(text),
};

/** The words that nft 1.0.6 refuses as a name, found by trying them. */
const KEYWORDS = `
  accept add ah all and arp auto-merge bridge cgroup chain chains comment comp constant continue counter
  counters cpu create ct day dccp define delete describe device devices dnat drop dst dup dynamic ecn
  element elements eq esp ether exists expires export exthdr fib flags flow flowtable flowtables flush
  frag fwd gc-interval ge get goto gt handle hbh hook hooks hour ibriport ibrname icmp icmpv6 igmp iif
  iifgroup iifname iiftype import include index inet insert interval ip ip6 ipsec jhash jump le limit
  limits list log lshift lt map maps mark masquerade meta meter meters mh missing monitor ne netdev
  nftrace not notrack numgen obriport obrname offload oif oifgroup oifname oiftype or osf pkttype policy
  position priority queue quota quotas random redefine redirect reject rename replace reset return
  rshift rt rt0 rt2 rtclassid rule ruleset sctp secmark secmarks set sets size skgid skuid snat socket
  srh symhash synproxy synproxys table tables tcp th time timeout tproxy type typeof udp udplite
  undefine update vlan vmap xor xt
`;
