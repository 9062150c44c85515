import tls, { type SecureContext } from 'node:tls';

/** Node has this from 22.15 on. */
type CertificateStores = { getCACertificates?(store: 'default' | 'system'): string[] };

let trust: { secureContext?: SecureContext } | undefined;

/** TLS options that trust the system's certificates beside Node's own, as the browser does. Empty where Node can't. */
export function systemTrust(): { secureContext?: SecureContext } {
  trust ??= readTrust();
  return trust;
}

function readTrust(): { secureContext?: SecureContext } {
  const { getCACertificates } = tls as CertificateStores;
  if (!getCACertificates) return {};
  try {
    const ca = [...new Set([...getCACertificates('default'), ...getCACertificates('system')])];
    return { secureContext: tls.createSecureContext({ ca }) };
  } catch {
    // A store that can't be read must not stop requests that Node's own certificates cover.
    return {};
  }
}
