// Usage: node bench/soak.js [calls] [megabytes] [tabs] [flags for the daemon, such as --engine minibrowser]
// Eight clients make mixed calls at once. Then one opens and closes tabs, and one downloads a large file.
// Exits with 1 if a check fails.
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { censusOf } from './processes.js';
import { call, median, startDaemon, timed } from './support.js';

const CLIENTS = 8;
const WARM_UP = 0.3;
/** Resident memory swings with garbage collection, so stretches of the run are compared by their medians. */
const STRETCH = 0.15;
const MAX_GROWTH_MB = 30;
const MAX_DOWNLOAD_GROWTH_MB = 150;
const WARM_UP_TABS = 12;
/** Threads and idle connections come and go. A leak costs at least one descriptor for each tab of its kind. */
const MAX_DESCRIPTOR_GROWTH = 20;
/** For closed tabs to be freed, and idle connections to end. */
const CENSUS_PAUSE_MS = 8000;

const given = process.argv.slice(2);
const numberOr = (otherwise) => (/^\d+$/.test(given[0]) ? Number(given.shift()) : otherwise);
const [calls, megabytes, tabs] = [numberOr(10_000), numberOr(1024), numberOr(150)];

const pageFor = (mark) => `<!doctype html><title>${mark}</title><h1>${mark}</h1><input aria-label=Note>
  <button onclick="fetch('/echo/${mark}').then((r) => r.text()).then((t) => { out.textContent = t + ' ' + ++out.dataset.n; console.log(t) })">Go</button>
  <p id=out data-n=0></p>${'<p>Some text, and <a href="#top">a link</a>.'.repeat(20)}`;

const site = createServer(({ url }, response) => {
  const [, kind, mark] = url.split('/');
  if (kind === 'opener')
    return response
      .setHeader('content-type', 'text/html')
      .end(`<button onclick="window.open('/page/popup')">Open</button>`);
  if (kind === 'apart') response.setHeader('cross-origin-opener-policy', 'same-origin');
  if (kind !== 'large')
    return response.setHeader('content-type', 'text/html').end(kind === 'page' ? pageFor(mark) : mark);
  const chunks = Array(megabytes).fill(Buffer.alloc(1 << 20, 'x'));
  return pipeline(Readable.from(chunks), response).catch(() => {});
}).listen(0, '127.0.0.1');
await once(site, 'listening');
const origin = `http://127.0.0.1:${site.address().port}`;

/** One visit to a page. Each step is a tool, its arguments, and what its answer must hold. */
function visit(mark, round) {
  return [
    ['navigate', { url: `${origin}/page/${mark}` }, `title: ${mark}`],
    ['accessibility_tree', {}, `heading 1 "${mark}"`],
    ['fill', { selector: 'input', value: `note ${mark}` }, 'filled'],
    ['eval_js', { script: 'document.querySelector("input").value' }, `note ${mark}`],
    ['click', { selector: 'button' }, 'clicked'],
    ['wait_for', { text: `${mark} 1` }, ''],
    ['read_text', { selector: '#out' }, `${mark} 1`],
    ['current_url', {}, mark],
    ['console_logs', { limit: 1 }, mark],
    round % 5 === 0 ? ['screenshot', {}, ''] : ['current_title', {}, mark],
  ];
}

const daemon = await startDaemon(['--allow', 'download', ...given]);
const residentMb = () => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${daemon.pid}/status`, 'utf8'))[1]) / 1024;
const [samples, errors, crossed] = [[], [], []];
let begun = 0;

/** A call that takes long is no error, so it is waited for as an agent would. */
function finish(client, tool, args) {
  return call(client, tool, args).catch((error) => {
    const id = /in_progress: .*id "(\w+)"/.exec(error.message)?.[1];
    return id ? finish(client, 'resume', { id }) : Promise.reject(error);
  });
}

async function work(id) {
  const client = await daemon.connect();
  await finish(client, 'new_tab');
  for (let round = 0; ; round++) {
    for (const [tool, args, expected] of visit(`client${id}-page${round}`, round)) {
      if (begun++ >= calls) return;
      try {
        const text = await finish(client, tool, args);
        const hasAnothers = [...text.matchAll(/client(\d+)-/g)].some(([, other]) => Number(other) !== id);
        if (hasAnothers || !text.includes(expected)) crossed.push(`${tool} should hold "${expected}": ${text}`);
      } catch (error) {
        errors.push(error.message);
      }
      samples.push(residentMb());
      if (samples.length % 500 === 0) console.error(`${samples.length} calls, ${samples.at(-1).toFixed(0)} MB`);
    }
  }
}

/** Of each three tabs, one opens a popup, and one goes to another site and to a page with a process of its own. */
async function churnTabs() {
  const client = await daemon.connect();
  const listed = async () => JSON.parse(await finish(client, 'list_tabs')).map(({ id }) => id);
  const kept = await listed();
  const censusAfter = async (count) => {
    for (let round = 0; round < count; round++) {
      await finish(client, 'new_tab', { url: `${origin}/opener/${round}` });
      if (round % 3 === 1) await finish(client, 'click', { selector: 'button' });
      if (round % 3 === 2) {
        for (const url of [`${origin.replace('127.0.0.1', 'localhost')}/page/other`, `${origin}/apart/${round}`])
          await finish(client, 'navigate', { url });
      }
      for (const id of await listed()) if (!kept.includes(id)) await finish(client, 'close_tab', { id });
    }
    await sleep(CENSUS_PAUSE_MS);
    return censusOf(daemon.pid);
  };
  return { before: await censusAfter(WARM_UP_TABS), after: await censusAfter(tabs) };
}

async function download() {
  const client = await daemon.connect();
  await call(client, 'new_tab', { url: `${origin}/page/download` });
  const before = residentMb();
  let peak = before;
  const sampler = setInterval(() => {
    peak = Math.max(peak, residentMb());
  }, 20);
  const saving = timed(() => finish(client, 'download', { url: `${origin}/large/file.bin` }));
  const { result, ms } = await saving.finally(() => clearInterval(sampler));
  return { bytes: statSync(result.split('\n')[0]).size, growth: peak - before, ms };
}

function check(holds, line) {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${line}`);
  if (!holds) process.exitCode = 1;
}

try {
  const { ms } = await timed(() => Promise.all(Array.from({ length: CLIENTS }, (_, id) => work(id))));
  console.log(`${samples.length} calls by ${CLIENTS} clients in ${(ms / 1000).toFixed(0)} s`);
  for (const problem of [...errors.slice(0, 5), ...crossed.slice(0, 5)]) console.log(`  ${problem.slice(0, 400)}`);
  check(errors.length === 0, `${errors.length} errors`);
  check(crossed.length === 0, `${crossed.length} crossed or wrong answers`);
  const from = (start, share = STRETCH) =>
    median(samples.slice(Math.floor(start * calls), Math.ceil((start + share) * calls)));
  const [warm, end] = [from(WARM_UP), from(1 - STRETCH)];
  check(
    end - warm <= MAX_GROWTH_MB,
    `daemon memory: ${warm.toFixed(0)} MB after warm-up, ${end.toFixed(0)} MB at the end`,
  );
  console.log(
    `       by tenths: ${Array.from({ length: 10 }, (_, tenth) => from(tenth / 10, 0.1).toFixed(0)).join(' ')}`,
  );
  const { before, after } = await churnTabs();
  for (const [what, growth] of Object.entries({ processes: 0, descriptors: MAX_DESCRIPTOR_GROWTH })) {
    const line = `${what} of the whole tree: ${before[what]} before ${tabs} tabs came and went, ${after[what]} after`;
    check(after[what] - before[what] <= growth, line);
  }
  const file = await download();
  check(
    file.bytes === megabytes * 2 ** 20,
    `downloaded ${file.bytes / 2 ** 20} MB in ${(file.ms / 1000).toFixed(1)} s`,
  );
  check(file.growth <= MAX_DOWNLOAD_GROWTH_MB, `daemon memory rose by at most ${file.growth.toFixed(0)} MB meanwhile`);
} finally {
  await daemon.stop();
  site.close();
  site.closeAllConnections();
}
