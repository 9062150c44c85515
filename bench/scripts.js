// Two long jobs: as one script, as single calls, and by Playwright MCP's tool for code.
import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { CONTENDERS, oursAmong } from './contenders.js';
import { metered } from './metered.js';
import { Samples } from './samples.js';
import { check, timed } from './support.js';

const ROUNDS = 3;
const [PAGES, ROWS_IN_A_PAGE] = [50, 10];
const NAMES = Array.from({ length: 30 }, (_, n) => `Guest ${n + 1}`);
const REJECTED = NAMES.at(-3);
const STEPS = 500;
const PEER = 'playwright-tuned';

async function serve() {
  const added = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://host');
    const page = Number(searchParams.get('page'));
    const rows = Array.from({ length: ROWS_IN_A_PAGE }, (_, n) => `<tr><td>Part ${page}-${n}<td>${page * n}`);
    const name = new URLSearchParams(await text(request)).get('name');
    if (name) added.push(name);
    const list = `<table><tr><th>Part<th>Stock${rows.join('')}</table>${page < PAGES ? `<a href="?page=${page + 1}">Next</a>` : ''}`;
    const form = `<p>${name === REJECTED ? 'Rejected' : name ? 'Added' : ''}</p><form method=post><input name=name><button>Add</button></form>`;
    response.setHeader('content-type', 'text/html').end(`<!doctype html>${pathname === '/list' ? list : form}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    list: `${origin}/list?page=1`,
    form: `${origin}/form`,
    added,
    close: () => server.close().closeAllConnections(),
  };
}

const asScript = {
  async collect(use, { list }) {
    const script = `const rows = [];
await browser.navigate({ url: '${list}' });
for (let page = 1; ; page++) {
  rows.push(...(await browser.read_table()).data);
  if (page === ${PAGES}) return rows;
  await browser.click({ selector: 'text=Next' });
}`;
    return readFileSync((await use('run_script', { script, filename: 'parts.csv' })).split('\n')[0], 'utf8');
  },
  enter: (use, { form }) =>
    use('run_script', {
      script: `await browser.navigate({ url: '${form}' });
for (const value of ${JSON.stringify(NAMES)}) {
  const { text } = await browser.fill_form({ fields: [{ selector: 'input', value }], submit: true });
  if (text.includes('Rejected')) return value;
}`,
    }),
};

const asCalls = {
  async collect(use, { list }) {
    await use('navigate', { url: list });
    const tables = [await use('read_table')];
    while (tables.length < PAGES)
      tables.push(await use('click', { selector: 'text=Next' }).then(() => use('read_table')));
    return tables.join();
  },
  async enter(use, { form }) {
    await use('navigate', { url: form });
    for (const value of NAMES)
      if ((await use('fill_form', { fields: [{ selector: 'input', value }], submit: true })).includes('Rejected'))
        return value;
  },
};

const asPlaywrightCode = {
  collect: (use, { list }) =>
    use('browser_run_code_unsafe', {
      code: `async (page) => { const rows = []; await page.goto('${list}');
for (let n = 1; ; n++) {
  rows.push(...(await page.locator('tr:has(td)').allInnerTexts()));
  if (n === ${PAGES}) return rows.join('\\n');
  await page.click('text=Next'); await page.waitForLoadState();
} }`,
    }),
  enter: (use, { form }) =>
    use('browser_run_code_unsafe', {
      code: `async (page) => { await page.goto('${form}');
for (const value of ${JSON.stringify(NAMES)}) {
  await page.fill('input', value); await page.click('button'); await page.waitForLoadState();
  if ((await page.innerText('p')).includes('Rejected')) return value;
} }`,
    }),
};

async function measure(browser, jobs, site, note) {
  const run = async (title, job) => {
    const { use, cost } = metered(browser, () => {});
    const result = await job(use, site);
    for (const [unit, value] of Object.entries(cost)) note(`${title} (${unit})`, value);
    return result;
  };
  const collected = await run(`collect ${PAGES} pages`, jobs.collect);
  deepStrictEqual(new Set(collected.match(/Part \d+-\d+/g)).size, PAGES * ROWS_IN_A_PAGE);
  check(await run(`enter ${NAMES.length} rows`, jobs.enter), REJECTED, 'Naming the rejected row');
  deepStrictEqual(site.added.splice(0), NAMES.slice(0, NAMES.indexOf(REJECTED) + 1));
}

/** `list_scripts` asks nothing of the browser, so its time is all the daemon's. */
async function costOfStep({ use }) {
  const script = `for (let step = 0; step < ${STEPS}; step++) await browser.list_scripts()`;
  return (await timed(() => use('run_script', { script }))).ms / STEPS;
}

export async function compareScripts(names) {
  const [site, samples] = [await serve(), new Samples()];
  for (const name of [...oursAmong(names), ...names.filter((each) => each === PEER)]) {
    const browser = await CONTENDERS[name]();
    try {
      await browser.load(site.form);
      for (let round = 0; round < ROUNDS; round++) {
        await measure(browser, name === PEER ? asPlaywrightCode : asScript, site, samples.of(name));
        if (name !== PEER) samples.of(name)('a step that needs no browser (ms)', await costOfStep(browser));
      }
      if (name !== PEER) await measure(browser, asCalls, site, samples.of(`${name}, single calls`));
    } finally {
      await browser.stop();
    }
  }
  site.close();
  samples.print({});
}
