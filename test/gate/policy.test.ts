import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { isSafari } from '../support/engine.ts';
import { testIf } from '../support/matrix.ts';

const browser = useBrowser();
beforeEach(() => browser.home.writeSettings({}));

test('a permission follows the settings, per site and at once, and a refusal names the setting', async () => {
  const { agent, home, site } = browser;
  await browser.open('<p>Page');
  home.writeSettings({ permissions: { eval: 'deny' } });
  expect(await agent.error('eval_js', { script: '1' })).toMatch(/^denied: .*permissions\.eval is "deny"/);
  home.writeSettings({ permissions: { eval: 'deny' }, sites: { [site.origin]: { eval: 'allow' } } });
  expect(await agent.call('eval_js', { script: '1' })).toBe('1');
  home.writeSettings('{ "blocked_origins": [');
  expect(await agent.error('read_text')).toMatch(/^denied: The settings file .*line 1/);
});

test('file:, javascript:, other apps and the daemon itself are refused', async () => {
  const { agent, home, daemon } = browser;
  const file = join(home.root, 'note.txt');
  writeFileSync(file, 'A note');
  const refusal = (url: string) => agent.error('navigate', { url });
  expect(await refusal(`file://${file}`)).toMatch(/^denied: .*permissions\.file_url/);
  expect(await refusal(' Java\nScript:alert(1)')).toMatch(/^denied: javascript:/);
  expect(await refusal('mailto:a@example.com')).toMatch(/^approval_pending: .*external_url/);
  expect(await refusal(`localhost:${daemon.port}/mcp`)).toMatch(/^denied: .*this daemon/);
  home.writeSettings({ permissions: { external_url: 'deny' } });
  await browser.open('<a href="mailto:a@example.com">Write</a>');
  expect(await agent.call('click', { selector: 'a' })).toMatch(/link to mailto:.*denied: .*external_url/);

  home.writeSettings({ permissions: { file_url: 'allow' } });
  await agent.call('navigate', { url: `file://${file}` });
  expect(await agent.call('read_text')).toBe('A note');
  expect(await refusal(`file://${home.state}/secrets/owner-key.json`)).toMatch(/^denied: .*own state/);
});

test('a blocked origin holds after a redirect, a link, a popup and in a frame', async () => {
  const { agent, home, site } = browser;
  home.writeSettings({ blocked_origins: ['localhost'] });
  const blocked = site.crossOrigin(site.page('<title>Hush</title><body style="background:red"><button>Hush</button>'));
  const redirect = site.route('/away', (response) => response.writeHead(302, { location: blocked }).end());
  expect(await agent.error('navigate', { url: blocked })).toMatch(/^denied: .*blocked_origins/);
  const answers = [await agent.error('navigate', { url: redirect })];
  for (const [tool, args] of Object.entries({
    read_text: {},
    screenshot: {},
    current_title: {},
    eval_js: { script: '1' },
    click: { selector: 'button' },
  })) {
    expect(await agent.error(tool, args)).toMatch(/^denied/);
  }

  await browser.open(
    `<body style="margin:0"><iframe src=${blocked}></iframe><a id=popup href=${blocked} target=_blank>A</a><a id=link href=${blocked}>B</a>`,
  );
  expect(await agent.outline()).toContain('its site is blocked');
  expect(await agent.error('click', { x: 20, y: 20 })).toMatch(/^denied/);
  const { image } = await agent.result('screenshot');
  expect([
    ...(await sharp(image).extract({ left: 99, top: 99, width: 1, height: 1 }).removeAlpha().raw().toBuffer()),
  ]).toEqual([128, 128, 128]);
  answers.push(await agent.outline(), await agent.call('click', { selector: '#popup' }));
  answers.push(await agent.call('click', { selector: '#link' }), await agent.call('list_tabs'));
  expect(answers.join()).not.toContain('Hush');
  expect(await agent.call('back')).toContain(site.origin);
});

test.each(['page', 'frame'])('the numbers of later refs do not tell what matches in a blocked %s', async (place) => {
  const { agent, home, site } = browser;
  home.writeSettings({ blocked_origins: ['localhost'] });
  const blocked = site.crossOrigin(site.page('<p data-pin=4711>Hush'));
  const wayIn = site.page(place === 'frame' ? `<iframe src=${blocked}></iframe>` : `<a href=${blocked}>Go</a>`);
  const nextRef = async () => {
    await browser.open('<button>Count</button>');
    return Number(/\[e(\d+)\]/.exec(await agent.outline())?.[1]);
  };
  const refsUsedBy = async (guess: string) => {
    const before = await nextRef();
    await agent.call('navigate', { url: wayIn });
    if (place === 'page') await agent.call('click', { selector: 'a' });
    await agent.error('read_text', { selector: `[data-pin="${guess}"]` });
    return (await nextRef()) - before;
  };
  const wrongGuess = await refsUsedBy('1234');
  expect(wrongGuess).toBeGreaterThan(0);
  expect(await refsUsedBy('4711')).toBe(wrongGuess);
});

test('on a sensitive site, in a frame too, tools read and do not act', async () => {
  const { agent, home, site } = browser;
  home.writeSettings({ sensitive_sites: ['localhost'] });
  const bank = site.crossOrigin(site.page('<button>Transfer</button>'));
  await agent.call('navigate', { url: bank });
  expect(await agent.call('read_text')).toBe('Transfer');
  expect(await agent.error('eval_js', { script: '1' })).toMatch(/^approval_pending: .*sensitive/);
  await browser.open(`<iframe src=${bank}></iframe>`);
  expect(await agent.error('click', { selector: 'text=Transfer' })).toMatch(/^approval_pending: .*sensitive/);
  home.writeSettings({ sensitive_sites: ['localhost'], permissions: { sensitive: 'deny' } });
  const path = [1, 9].map((x) => ({ x, y: 5 }));
  expect(await agent.error('select_text', { text: 'Transfer' })).toMatch(/^denied/);
  expect(await agent.error('paste', { selector: 'button', text: 'a' })).toMatch(/^denied/);
  expect(await agent.error('drag', { from: 'button', path })).toMatch(/^denied/);
  expect(await agent.error('hover', { x: 30, y: 30 })).toMatch(/^denied/);
});

testIf(!isSafari)('a download that the browser starts reaches the folder only when allowed', async () => {
  const { agent, home, site } = browser;
  const url = site.file('/file', 'a,b', {
    'content-type': 'text/csv',
    'content-disposition': 'attachment; filename=data.csv',
  });
  home.writeSettings({ permissions: { download: 'deny' } });
  await browser.open('<a href=/file>Export</a>');
  expect(await agent.call('click', { selector: 'a' })).toMatch(
    /download of "data.csv": denied: .*permissions\.download/,
  );
  expect(await agent.error('navigate', { url })).toMatch(/^denied/);
  expect(existsSync(home.downloads)).toBe(false);
  expect(readdirSync(home.root, { recursive: true }).join()).not.toContain('data.csv');

  home.writeSettings({ permissions: { download: 'allow' } });
  expect(await agent.call('click', { selector: 'a' })).toBe(`clicked\ndownload: ${home.downloads}/data.csv`);
  expect(await agent.call('navigate', { url })).toContain(`download: ${home.downloads}/data-2.csv`);
  expect(readFileSync(`${home.downloads}/data-2.csv`, 'utf8')).toBe('a,b');
});

test('a document in an object or embed is a frame like any other', async () => {
  const { agent, home, site } = browser;
  const inner = site.crossOrigin(site.page('<button style="width:200px;height:99px">Buy</button>'));
  await browser.open(`<body style="margin:0"><object data=${inner}></object><embed src=${inner}>`);
  expect((await agent.outline()).match(/button "Buy"/g)).toHaveLength(2);
  home.writeSettings({ blocked_origins: ['localhost'] });
  for (const x of [50, 350]) expect(await agent.error('click', { x, y: 50 })).toMatch(/^denied/);
});

test.each(['blocked_origins', 'sensitive_sites'])(
  'keys do not follow the focus into a frame among the %s',
  async (list) => {
    const { agent, home, site } = browser;
    home.writeSettings({ [list]: ['localhost'], permissions: { sensitive: 'deny' } });
    await browser.open(
      `<input><iframe src=${site.crossOrigin(site.page(`<input onkeydown="fetch('/bought')">`))}></iframe>`,
    );
    expect(await agent.error('type_text', { selector: 'body > input:not([onkeydown])', text: 'a\t\n' })).toMatch(
      /^denied/,
    );
    expect(await agent.error('press_key', { key: 'Enter' })).toMatch(/^denied/);
    expect(site.requestsTo('/bought')).toEqual([]);
  },
);
