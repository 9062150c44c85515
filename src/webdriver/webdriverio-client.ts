/** The connection to a WebDriver server, through webdriverio's protocol commands alone. */
import { loginIn } from '../common/address.ts';
import type { Driver } from './driver.ts';

/** Commands have shorter deadlines of their own. This only frees the socket of one that was abandoned. */
const SOCKET_LIFE_MS = 600_000;

/** The owner's NO_PROXY, and this machine. */
export function withoutProxy(): string {
  return [process.env.NO_PROXY ?? process.env.no_proxy, '127.0.0.1,localhost,[::1]'].filter(Boolean).join();
}

/** Slow to import, so it loads while the driver starts. */
export async function loadWebdriverio(): Promise<typeof import('webdriverio')> {
  // It would print typed text, and send loopback traffic to HTTP_PROXY. It reads NO_PROXY once, as it loads.
  process.env.WDIO_LOG_LEVEL = 'silent';
  process.env.DISABLE_WEBDRIVERIO_DEPRECATION_WARNINGS = 'true';
  process.env.NO_PROXY = withoutProxy();
  return import('webdriverio');
}

export async function createSession(url: URL, capabilities: WebdriverIO.Capabilities): Promise<Driver> {
  const { remote } = await loadWebdriverio();
  const login = loginIn(url);
  const driver = await remote({
    protocol: url.protocol.slice(0, -1),
    hostname: url.hostname,
    port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80),
    path: url.pathname,
    ...(login && { headers: { Authorization: `Basic ${Buffer.from(login).toString('base64')}` } }),
    logLevel: 'silent',
    // By default it repeats a failed command, clicks included.
    connectionRetryCount: 0,
    connectionRetryTimeout: SOCKET_LIFE_MS,
    capabilities: {
      ...capabilities,
      'wdio:enforceWebDriverClassic': true,
    },
  });
  // One of its listeners switches windows behind our back after Close Window.
  driver.removeAllListeners('result');
  return driver;
}
