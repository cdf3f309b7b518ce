import { isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type Reference, readReference, SECRET } from './read-reference.js';
import { readBoundedList, readFilledList } from './schema.js';

/** How HTTPS listeners validate their clients' certificates. */
export interface ClientValidation {
  readonly authorities: readonly Reference[];
  readonly insecureFallback: boolean;
}

/** A Gateway's `spec.tls.frontend`. A port's entry replaces the default, even if it has no `validation`. */
export interface Frontend {
  readonly byDefault: ClientValidation | undefined;
  readonly byPort: ReadonlyMap<number, ClientValidation | undefined>;
}

/** A Gateway's `spec.tls`. */
export interface GatewayTls {
  readonly frontend: Frontend | 'malformed' | undefined;
  /** The certificate that the Gateway shows to backends. */
  readonly clientCertificate: Reference | 'malformed' | undefined;
}

export const NO_GATEWAY_TLS: GatewayTls = { frontend: undefined, clientCertificate: undefined };

export function readGatewayTls(value: unknown, at: FieldPath): GatewayTls {
  if (isAbsent(value)) return NO_GATEWAY_TLS;
  const fields = at.fields(value);
  if (fields === undefined) return { frontend: 'malformed', clientCertificate: 'malformed' };
  return {
    frontend: isAbsent(fields.frontend)
      ? undefined
      : (at.attempt(() => readFrontend(fields.frontend, at.in('frontend'))) ?? 'malformed'),
    clientCertificate: readClientCertificate(fields.backend, at.in('backend')),
  };
}

function readClientCertificate(backend: unknown, at: FieldPath): GatewayTls['clientCertificate'] {
  const fields = at.fields(backend ?? NO_FIELDS);
  if (fields === undefined) return 'malformed';
  if (isAbsent(fields.clientCertificateRef)) return undefined;
  return readReference(fields.clientCertificateRef, SECRET, at.in('clientCertificateRef')) ?? 'malformed';
}

function readFrontend(value: unknown, at: FieldPath): Frontend | undefined {
  const fields = at.fields(value);
  if (fields === undefined) return undefined;
  const byDefault = readValidation(fields.default, at.in('default'));
  const byPort = new Map<number, ClientValidation | undefined>();
  for (const [index, item] of readBoundedList(fields.perPort, 'perPort', 64, at).entries()) {
    const itemAt = at.in('perPort').in(index);
    const entry = itemAt.fields(item ?? NO_FIELDS);
    if (entry === undefined) continue;
    const port = itemAt.integer(itemAt.required(entry.port, 'port'), 'port', 1, LAST_PORT);
    const validation = readValidation(entry.tls, itemAt.in('tls'));
    if (port === undefined) continue;
    if (byPort.has(port)) itemAt.in('port').report('duplicate', `${port} has an earlier entry; keep one`);
    byPort.set(port, validation);
  }
  return { byDefault, byPort };
}

function readValidation(config: unknown, configAt: FieldPath): ClientValidation | undefined {
  const at = configAt.in('validation');
  const fields = at.fields(configAt.fields(configAt.required(config))?.validation);
  if (fields === undefined) return undefined;
  const mode = at.oneOf(fields.mode, 'mode', ['AllowValidOnly', 'AllowInsecureFallback']);
  const items = readFilledList(fields.caCertificateRefs, 'caCertificateRefs', 16, at);
  const authorities = at.items(items, 'caCertificateRefs', (item, itemAt) => readReference(item, {}, itemAt));
  return { authorities, insecureFallback: mode === 'AllowInsecureFallback' };
}
