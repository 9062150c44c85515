/** The connections that the daemon makes itself, each on behalf of a call. */

import { lookup } from 'node:dns';
import { once } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import { connect } from 'node:tls';
import { Agent, type Dispatcher, fetch, ProxyAgent } from 'undici';
import { BoundedMap } from '../../common/bounded-map.ts';
import { matchesOrigin } from '../../common/origin-pattern.ts';
import type { Settings } from '../../store/settings/settings-schema.ts';
import { systemTrust } from '../../system/certificates.ts';

const SILENCE_MS = 60_000;
const PROBE_MS = 3000;

const dispatchers = new BoundedMap<string, Dispatcher>(4);

/** A browser takes every name under `localhost` for this machine, and not every system does. */
const lookUpAsBrowsers: LookupFunction = (host, options, done) =>
  lookup(host.endsWith('.localhost') ? 'localhost' : host, options, done);

export function dispatcherFor(settings: Settings, url: URL): Dispatcher {
  const proxy = settings.download_proxy_bypass.some((site) => matchesOrigin(site, url))
    ? undefined
    : settings.download_proxy;
  const tls = { ...systemTrust(), rejectUnauthorized: !settings.accept_insecure_certs };
  const key = JSON.stringify([proxy, tls.rejectUnauthorized]);
  const limits = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
  const dispatcher =
    dispatchers.get(key) ??
    (proxy
      ? new ProxyAgent({ ...limits, uri: proxy, requestTls: tls, proxyTls: systemTrust(), proxyTunnel: false })
      : new Agent({ ...limits, connect: { ...tls, lookup: lookUpAsBrowsers } }));
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

export function authorization(login: string | undefined): Record<string, string> {
  return login === undefined ? {} : { authorization: `Basic ${Buffer.from(login).toString('base64')}` };
}

/** Whether a browser would show a prompt for an HTTP login at this address, or save a file. */
export async function probe(
  settings: Settings,
  url: URL,
  login: string | undefined,
): Promise<'login' | 'file' | undefined> {
  try {
    const options = {
      method: 'HEAD',
      headers: authorization(login),
      redirect: 'manual',
      signal: AbortSignal.timeout(PROBE_MS),
    } as const;
    const { status, headers } = await fetch(url, { ...options, dispatcher: dispatcherFor(settings, url) });
    if (status === 401 && /basic|digest|ntlm|negotiate/i.test(headers.get('www-authenticate') ?? '')) return 'login';
    const isShown = /^(text\/(html|plain|xml)|application\/(json|x\w*ml))/i.test(
      headers.get('content-type') ?? 'text/plain',
    );
    const isAttachment = /^\s*attachment/i.test(headers.get('content-disposition') ?? '');
    return status < 300 && (isAttachment || !isShown) ? 'file' : undefined;
  } catch {
    return undefined;
  }
}

/** What is wrong with a site's certificate, if anything. Only shakes hands, and sends no request. */
export async function certificateProblem(url: URL): Promise<string | undefined> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const socket = connect({
    host,
    port: Number(url.port) || 443,
    ...systemTrust(),
    rejectUnauthorized: false,
    ...(!isIP(host) && { servername: host }),
  });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(PROBE_MS) });
    return socket.authorized ? undefined : String(socket.authorizationError);
  } catch {
    return undefined;
  } finally {
    socket.on('error', () => {}).destroy();
  }
}
