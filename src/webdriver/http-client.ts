/** Classic WebDriver over HTTP. The libraries for it take as long to load as the browser to start, and repeat a failed click. */
import { Agent, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { loginIn, withLogin } from '../common/address.ts';
import type { Driver } from './driver.ts';

type Request = [method: 'GET' | 'POST' | 'DELETE', path: string, body?: object];
type Commands = Omit<Driver, 'capabilities' | 'sessionId'>;
type Transport = (method: string, path: string, body: Buffer | undefined) => Promise<{ status: number; bytes: Buffer }>;

/** A server may close a connection that rests for longer, just as a command goes out on it. */
const RESTING_MS = 2000;
const JSON_BODY = { 'content-type': 'application/json; charset=utf-8' };

const post = (path: string, body: object = {}): Request => ['POST', path, body];

const REQUESTS: { [Name in keyof Commands]: (...args: Parameters<Commands[Name]>) => Request } = {
  deleteSession: () => ['DELETE', ''],
  getUrl: () => ['GET', '/url'],
  navigateTo: (url) => post('/url', { url }),
  back: () => post('/back'),
  forward: () => post('/forward'),
  refresh: () => post('/refresh'),
  getWindowHandles: () => ['GET', '/window/handles'],
  switchToWindow: (handle) => post('/window', { handle }),
  createWindow: (type) => post('/window/new', { type }),
  closeWindow: () => ['DELETE', '/window'],
  getWindowRect: () => ['GET', '/window/rect'],
  setWindowRect: (x, y, width, height) => post('/window/rect', { x, y, width, height }),
  minimizeWindow: () => post('/window/minimize'),
  switchToFrame: (id) => post('/frame', { id }),
  executeScript: (script, args) => post('/execute/sync', { script, args }),
  performActions: (actions) => post('/actions', { actions }),
  elementSendKeys: (element, text) => post(`/element/${encodeURIComponent(element)}/value`, { text }),
  takeScreenshot: () => ['GET', '/screenshot'],
  getAllCookies: () => ['GET', '/cookie'],
  addCookie: (cookie) => post('/cookie', { cookie }),
  deleteAllCookies: () => ['DELETE', '/cookie'],
  getAlertText: () => ['GET', '/alert/text'],
  sendAlertText: (text) => post('/alert/text', { text }),
  acceptAlert: () => post('/alert/accept'),
  dismissAlert: () => post('/alert/dismiss'),
};

export async function createSession(server: { url: URL; isRemote: boolean }, capabilities: object): Promise<Driver> {
  const transport = server.isRemote ? await toRemote(server.url) : toOwnDriver(server.url);
  const created = await send(transport, post('/session', { capabilities: { alwaysMatch: capabilities } }));
  const session = created as Pick<Driver, 'capabilities' | 'sessionId'>;
  const bind =
    (toRequest: (...args: never[]) => Request) =>
    (...args: never[]) =>
      send(transport, toRequest(...args), `/session/${session.sessionId}`);
  const commands = Object.entries(REQUESTS).map(([name, toRequest]) => [name, bind(toRequest)]);
  return { ...session, ...Object.fromEntries(commands) };
}

/** The error's name is WebDriver's. */
async function send(transport: Transport, [method, path, body]: Request, prefix = ''): Promise<unknown> {
  const { status, bytes } = await transport(method, prefix + path, body && Buffer.from(JSON.stringify(body))).catch(
    ({ code, message }) => Promise.reject(new Error(`${code}: ${message}`)),
  );
  let answer: { value?: { error?: string; message?: string } };
  try {
    answer = JSON.parse(bytes.toString());
  } catch {
    throw new Error(`it answered HTTP ${status}, and not as a driver does`);
  }
  if (status === 200) return answer.value;
  const { error = `HTTP ${status}`, message } = answer.value ?? {};
  throw Object.assign(new Error(message || error), { name: error });
}

/** Through node:http, which no proxy variable can redirect. */
function toOwnDriver({ hostname: host, port }: URL): Transport {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 1, timeout: RESTING_MS });
  return (method, path, body) =>
    new Promise((resolve, reject) => {
      const headers = body ? { ...JSON_BODY, 'content-length': body.length } : {};
      const sent = request({ host, port, path, method, headers, agent }, (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
        response.on('end', () => resolve({ status: response.statusCode ?? 0, bytes: Buffer.concat(chunks) }));
      });
      sent.on('error', reject).end(body);
    });
}

/** A Grid may need https, a login and the owner's proxy. Commands have deadlines of their own. */
async function toRemote(url: URL): Promise<Transport> {
  const undici = await import('undici');
  const limits = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: RESTING_MS };
  const dispatcher = new undici.EnvHttpProxyAgent({ ...limits, noProxy: withoutProxy() });
  const login = loginIn(url);
  const headers = { ...JSON_BODY, ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }) };
  const { origin, pathname } = withLogin(url, undefined);
  return async (method, path, body) => {
    const address = origin + pathname.replace(/\/$/, '') + path;
    const response = await undici.request(address, { method, headers, body: body ?? null, dispatcher });
    return { status: response.statusCode, bytes: await buffer(response.body) };
  };
}

/** The owner's NO_PROXY, and this machine. */
export function withoutProxy(): string {
  return [process.env.NO_PROXY ?? process.env.no_proxy, '127.0.0.1,localhost,[::1]'].filter(Boolean).join();
}
