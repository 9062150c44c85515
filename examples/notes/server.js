// A small app with faults planted in it, for docs/guides/debug-a-site.md. It bundles app.js anew for each request.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const folder = fileURLToPath(new URL('.', import.meta.url));

async function bundled(ending) {
  const options = { absWorkingDir: folder, entryPoints: ['app.js'], outfile: 'app.min.js', write: false };
  const { outputFiles } = await build({ ...options, minify: true, bundle: true, sourcemap: 'linked' });
  return outputFiles.find(({ path }) => path.endsWith(ending)).text;
}

async function addNote(request) {
  const note = await text(request);
  const answer = note.includes('&') ? { error: 'The database refused it' } : { note: { text: note } };
  return [answer.error ? 500 : 200, 'application/json', JSON.stringify(answer)];
}

const routes = {
  '/': async () => [200, 'text/html', await readFile(`${folder}index.html`)],
  '/style.css': async () => [200, 'text/css', await readFile(`${folder}style.css`)],
  '/app.min.js': async () => [200, 'text/javascript', await bundled('.js')],
  '/app.min.js.map': async () => [200, 'application/json', await bundled('.map')],
  '/api/notes': addNote,
};

const server = createServer(async (request, response) => {
  const answering = routes[request.url]?.(request).catch((error) => [500, 'text/plain', error.message]);
  const [status, type, body] = (await answering) ?? [404, 'text/plain', 'Not found'];
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' }).end(body);
});
server.listen(Number(process.env.PORT ?? 8855), '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
