/** The commands that every call sends several of, by bare HTTP. Through webdriverio each takes twice as long. */
import { Agent, request } from 'node:http';

/** Only for a driver on this machine. Commands overlap only where one hangs. */
export function quickCommands(url: URL, sessionId: string) {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 1 });
  const post = (path: string, body: object) => send(url, `/session/${sessionId}${path}`, body, agent);
  return {
    executeScript: (script: string, args: unknown[]) => post('/execute/sync', { script, args }),
    performActions: (actions: object[]) => post('/actions', { actions }),
  };
}

/** Fails as webdriverio would: the error's name is WebDriver's. */
function send(url: URL, path: string, body: object, agent: Agent): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const payload = Buffer.from(JSON.stringify(body));
    const headers = { 'content-type': 'application/json; charset=utf-8', 'content-length': payload.length };
    const sent = request({ host: url.hostname, port: url.port, path, method: 'POST', headers, agent }, (response) => {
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
    const fail = (error: NodeJS.ErrnoException) => reject(new Error(`${error.code}: ${error.message}`));
    sent.on('error', fail).end(payload);
  });
}
