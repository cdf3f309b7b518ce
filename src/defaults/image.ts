const HOST_PART = '[a-zA-Z0-9]+(?:-+[a-zA-Z0-9]+)*';
const HOST = `(?:${HOST_PART}(?:\\.${HOST_PART})*|\\[[a-fA-F0-9:]+\\])(?::[0-9]+)?`;
const PATH_PART = '[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*';
const NAME = /* @__PURE__ */ new RegExp(`^(?:${HOST}/)?${PATH_PART}(?:/${PATH_PART})*$`);
const DIGEST = /^(?:sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128})$/;
const IMAGE_ID = /^[a-f0-9]{64}$/;
const LONGEST_HOST = 255;
const LONGEST_PATH = 255;

/** `Always` for an image that parses and has the tag `latest`, or neither a tag nor a digest. */
export function defaultPullPolicy(image: unknown): string {
  return typeof image === 'string' && isLatest(image) ? 'Always' : 'IfNotPresent';
}

function isLatest(image: string): boolean {
  const at = image.indexOf('@');
  const tagged = at < 0 ? image : image.slice(0, at);
  const colon = tagged.lastIndexOf(':');
  // A colon before a slash starts a registry's port.
  const hasTag = colon > tagged.lastIndexOf('/');
  if (hasTag ? tagged.slice(colon + 1) !== 'latest' : at >= 0) return false;
  if (at >= 0 && !DIGEST.test(image.slice(at + 1))) return false;
  const name = fullName(hasTag ? tagged.slice(0, colon) : tagged);
  const slash = name.indexOf('/');
  const isShort = slash <= LONGEST_HOST && name.length - slash - 1 <= LONGEST_PATH;
  return isShort && NAME.test(name) && !IMAGE_ID.test(image);
}

/** The first part of a name is a registry only if it looks like a host. */
function fullName(name: string): string {
  const slash = name.indexOf('/');
  if (slash < 0) return `docker.io/library/${name}`;
  return /[.:A-Z]|^localhost$/.test(name.slice(0, slash)) ? name : `docker.io/${name}`;
}
