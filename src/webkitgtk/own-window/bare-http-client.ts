/**
 * WebDriver by bare HTTP, for our own window alone. Importing webdriverio takes as long as the browser's whole start, and
 * each command through it twice as long.
 */
import { Agent, request } from 'node:http';
import type { Driver } from '../../webdriver/driver.ts';

type Request = [method: 'GET' | 'POST' | 'DELETE', path: string, body?: object];
type Commands = Omit<Driver, 'capabilities' | 'sessionId'>;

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

export async function createBareSession(url: URL, capabilities: object): Promise<Driver> {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 1 });
  const created = await send(url, agent, post('/session', { capabilities: { alwaysMatch: capabilities } }));
  const session = created as Pick<Driver, 'capabilities' | 'sessionId'>;
  const bind =
    (toRequest: (...args: never[]) => Request) =>
    (...args: never[]) => {
      const [method, path, body] = toRequest(...args);
      return send(url, agent, [method, `/session/${session.sessionId}${path}`, ...(body ? [body] : [])] as Request);
    };
  const commands = Object.entries(REQUESTS).map(([name, toRequest]) => [name, bind(toRequest)]);
  return { ...session, ...Object.fromEntries(commands) };
}

/** Fails as webdriverio would: the error's name is WebDriver's. */
function send(url: URL, agent: Agent, [method, path, body]: Request): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const fail = (error: NodeJS.ErrnoException) => reject(new Error(`${error.code}: ${error.message}`));
    const payload = body && Buffer.from(JSON.stringify(body));
    const headers = payload
      ? { 'content-type': 'application/json; charset=utf-8', 'content-length': payload.length }
      : {};
    const sent = request({ host: url.hostname, port: url.port, path, method, headers, agent }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', fail);
      response.on('end', () => {
        try {
          const { value } = JSON.parse(Buffer.concat(chunks).toString());
          if (response.statusCode === 200) resolve(value);
          else reject(Object.assign(new Error(value.message || value.error), { name: value.error }));
        } catch (error) {
          reject(error);
        }
      });
    });
    sent.on('error', fail).end(payload);
  });
}
