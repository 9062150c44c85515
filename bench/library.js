// Times a bookmark import through the command line, address completion through the dashboard's route, and a listing through MCP.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import Sqlite from 'libsql';
import { call, check, median, startDaemon, timed } from './support.js';

const BIN = fileURLToPath(new URL('../bin/mcp-browser.js', import.meta.url));
const [BOOKMARKS, PAGES, IMPORTS, ROUNDS] = [20_000, 100_000, 3, 15];
const LIMITS_MS = { import: 3000, completion: 50, listing: 50 };
const QUERIES = {
  'one letter': 's',
  'two letters': 'ka',
  'a word in every row': 'example',
  'a rare word': 'kalomi',
  'several letters': 's k m t e',
  'several words': 'example docs ka',
  'a whole address': 'https://site7.example/docs/',
  'no match': 'zzzz',
};

let seed = 1;
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}
const SYLLABLES = 'ka lo mi su te ra no be di fu ga he jo pa se ti vu wa xe yo'.split(' ');
const word = () => Array.from({ length: 2 + random(3) }, () => SYLLABLES[random(SYLLABLES.length)]).join('');
const page = (number) => ({
  title: Array.from({ length: 6 }, word).join(' '),
  url: `https://site${random(2000)}.example/docs/${word()}/${number}`,
});

function bookmarkFile(count) {
  const link = ({ url, title }) => `<DT><A HREF="${url}" ADD_DATE="1700000000">${title}</A>\n`;
  const folder = (_, number) =>
    `<DT><H3>Folder ${number}</H3>\n<DL><p>\n${Array.from({ length: 100 }, (_, place) => link(page(place))).join('')}</DL><p>\n`;
  return `<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n${Array.from({ length: count / 100 }, folder).join('')}</DL>`;
}

function fillHistory(path) {
  const database = new Sqlite(path);
  database.exec('CREATE TEMP TABLE pages (url, origin, title, words, visited_at, visits)');
  const insert = database.prepare('INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)');
  database.transaction(() => {
    for (let number = 0; number < PAGES; number++) {
      const { url, title } = page(number);
      insert.run([url, new URL(url).origin, title, `${title} ${url.slice(8)}`, Date.now(), 1 + random(20)]);
    }
    database.exec('INSERT INTO history (url, origin, title, words, visited_at, visits) SELECT * FROM pages');
  })();
  database.close();
}

/** The CPU time that a process has used, or its ended children have. A busy machine inflates this far less. Linux only. */
function cpuMs(pid, whose) {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const fields = readFileSync(path, 'utf8').split(') ').at(-1).split(' ');
  const user = whose === 'children' ? 13 : 11;
  return (Number(fields[user]) + Number(fields[user + 1])) * 10;
}

function report(label, times, limit, cpu) {
  const isMet = median(times) < limit;
  console.log(
    `${label}: median ${median(times).toFixed(1)} ms, slowest ${Math.max(...times).toFixed(1)} ms, mean CPU ${(cpu / times.length).toFixed(0)} ms${isMet ? '' : `, over ${limit} ms`}`,
  );
  if (!isMet) process.exitCode = 1;
}

const daemon = await startDaemon(['--lazy']);
try {
  const file = join(daemon.home, 'bookmarks.html');
  writeFileSync(file, bookmarkFile(BOOKMARKS));
  const imports = [];
  for (let round = 0; round < IMPORTS; round++) {
    const env = { ...process.env, MCP_BROWSER_HOME: round === 0 ? daemon.home : join(daemon.home, `other-${round}`) };
    const { result, ms } = await timed(() =>
      promisify(execFile)(process.execPath, [BIN, 'bookmarks', 'import', file, '--json'], { env }),
    );
    if (JSON.parse(result.stdout).added !== BOOKMARKS) throw new Error(result.stdout);
    imports.push(ms);
  }
  report(`Import of ${BOOKMARKS} bookmarks`, imports, LIMITS_MS.import, cpuMs('self', 'children'));

  fillHistory(join(daemon.home, 'library.db'));
  const key = JSON.parse(readFileSync(join(daemon.home, 'secrets', 'owner-key.json'), 'utf8')).value;
  const complete = async (text) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const response = await fetch(new URL('/owner/history/complete', daemon.url), {
      method: 'POST',
      headers,
      body: JSON.stringify({ text }),
    });
    return (await response.json()).result;
  };
  console.log(`First request, which opens the library: ${(await timed(() => complete('first'))).ms.toFixed(1)} ms`);
  for (const [kind, text] of Object.entries(QUERIES)) {
    const runs = [];
    const cpuBefore = cpuMs(daemon.pid, 'own');
    for (let round = 0; round < ROUNDS; round++) runs.push(await timed(() => complete(text)));
    const found = runs[0].result.length;
    if ((found === 0) !== (kind === 'no match')) throw new Error(`"${text}" gave ${found} suggestions.`);
    report(
      `Completion, ${kind}`,
      runs.map(({ ms }) => ms),
      LIMITS_MS.completion,
      cpuMs(daemon.pid, 'own') - cpuBefore,
    );
  }
} finally {
  await daemon.stop();
}

async function timeListing(count) {
  const daemon = await startDaemon(['--lazy']);
  try {
    const file = join(daemon.home, 'bookmarks.html');
    writeFileSync(file, bookmarkFile(count));
    const env = { ...process.env, MCP_BROWSER_HOME: daemon.home };
    await promisify(execFile)(process.execPath, [BIN, 'bookmarks', 'import', file], { env });
    const client = await daemon.connect();
    const list = () => call(client, 'list_bookmarks', { limit: 1 });
    check(await list(), `${count + count / 100 - 1} more entries`, 'Listing');
    const times = [];
    const cpuBefore = cpuMs(daemon.pid, 'own');
    for (let round = 0; round < ROUNDS; round++) times.push((await timed(list)).ms);
    report(`Listing 1 of ${count} bookmarks`, times, LIMITS_MS.listing, cpuMs(daemon.pid, 'own') - cpuBefore);
  } finally {
    await daemon.stop();
  }
}

for (const count of [1000, 100_000]) await timeListing(count);
