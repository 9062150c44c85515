import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { DRIVERS_PICTURES } from '../../support/daemon.ts';
import { hasOwnWindow } from '../../support/engine.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser({ env: DRIVERS_PICTURES });

/** The runs of colour down the left of an image, such as `red 40`, in CSS pixels. */
async function stripes(image: Buffer | string | undefined, cssHeight: number): Promise<string[]> {
  const { height } = await sharp(image).metadata();
  const column = await sharp(image).extract({ left: 20, top: 0, width: 1, height }).removeAlpha().raw().toBuffer();
  const runs: { colour: string; length: number }[] = [];
  for (let y = 0; y < height; y++) {
    const channels = [...column.subarray(y * 3, y * 3 + 3)];
    const colour =
      Math.min(...channels) > 200 ? 'white' : (['red', 'green', 'blue'][channels.indexOf(Math.max(...channels))] ?? '');
    const last = runs.at(-1);
    if (last?.colour === colour) last.length++;
    else runs.push({ colour, length: 1 });
  }
  return runs.map(({ colour, length }) => `${colour} ${Math.round((length * cssHeight) / height)}`);
}

thorough('a full page is captured with fixed and sticky bars shown once, and the page is left as it was', async () => {
  const { agent } = browser;
  await browser.open(`<body style="margin:0"><div style="position:fixed;inset:0 0 auto;height:40px;background:red"></div>
    <div style="height:100px"></div><div style="position:sticky;top:40px;height:30px;background:lime"></div>
    <div id=tall style="height:2370px;background:blue"></div><div style="position:fixed;inset:auto 0 0;height:20px;background:red"></div>`);
  await agent.call('scroll', { y: 300 });
  const path = await agent.call('screenshot', { full_page: true, filename: 'full.png' });
  expect(await stripes(path, 2500)).toEqual(['red 40', 'white 60', 'green 30', 'blue 2350', 'red 20']);
  expect(await agent.evaluate('[scrollY, document.getAnimations().length]')).toEqual([300, 0]);
  const inline = await agent.result('screenshot', { full_page: true });
  expect((await sharp(inline.image).metadata()).height).toBe(1568);
  expect(inline.text).toMatch(/^Scaled/);
  expect(await stripes(await agent.call('screenshot', { selector: '#tall', filename: 'tall' }), 2370)).toEqual([
    'blue 2370',
  ]);
});

thorough('a full page with no bar at its bottom has images that load on scrolling', async () => {
  const red = browser.site.file('/red.svg', '<svg xmlns="http://www.w3.org/2000/svg" style="background:red"/>', {
    'content-type': 'image/svg+xml',
  });
  await browser.open(
    `<body style="margin:0"><div style="height:4000px;background:blue"></div><img loading=lazy src=${red} style="display:block;width:100%;height:100px">`,
  );
  const path = await browser.agent.call('screenshot', { full_page: true, filename: 'lazy.png' });
  expect(await stripes(path, 4100)).toEqual(['blue 4000', 'red 100']);
});

thorough('an app that scrolls inside itself is captured whole', async () => {
  await browser.open(
    `<body style="margin:0"><main style="height:100vh;overflow:auto"><div style="height:1500px;background:blue"></div><div style="height:500px;background:red"></div></main>`,
  );
  expect(await stripes(await browser.agent.call('screenshot', { full_page: true, filename: 'app' }), 2000)).toEqual([
    'blue 1500',
    'red 500',
  ]);
});

test('an element in a frame below the fold is cut out exactly', async () => {
  const { agent, site } = browser;
  const inner = site.crossOrigin(site.page('<p style="margin:30px;width:120px;height:50px;background:lime">'));
  await browser.open(`<div style="height:2000px"></div><iframe src=${inner}></iframe>`);
  const { image } = await agent.result('screenshot', { selector: 'p' });
  expect(await sharp(image).metadata()).toMatchObject({ width: 120, height: 50 });
  expect(await stripes(image, 50)).toEqual(['green 50']);
});

thorough('a noisy screenshot stays within the inline limit, and a file name cannot escape or overwrite', async () => {
  const { agent } = browser;
  await browser.open(`<canvas id=c width=1200 height=780></canvas><script>const context = c.getContext('2d'), noise = context.createImageData(1200, 780);
    noise.data.forEach((_, index) => { noise.data[index] = Math.random() * 256 }); context.putImageData(noise, 0, 0)</script>`);
  expect((await agent.result('screenshot')).image?.toString('base64').length).toBeLessThanOrEqual(700_000);
  expect(await agent.error('screenshot', { filename: '../out.png' })).toMatch(
    /^invalid_argument: filename must be a plain/,
  );
  expect(await agent.call('screenshot', { filename: 'same.png' })).not.toBe(
    await agent.call('screenshot', { filename: 'same.png' }),
  );
});

test('a PDF has pages, text that can be searched in any script, and live links', async () => {
  const { agent, home } = browser;
  const lines = Array.from({ length: 120 }, (_, index) => `Line number ${index} ends.`);
  await browser.open(
    `<title>A/B report</title><p>Grüße <b>Привет</b></p><p>日本語の文章</p><p dir=rtl>שלום עולם</p><p>😀</p><p>${lines.join('<p>')}<p><a href="/next?a=(1)">Next</a>`,
  );
  const path = await agent.call('pdf_export');
  expect(path).toBe(`${home.downloads}/A-B report.pdf`);
  const text = execFileSync('pdftotext', [path, '-'], { encoding: 'utf8' });
  // A printed page holds only characters that the machine has a font for.
  const needFonts = hasOwnWindow ? [] : ['日本語の文章', '😀'];
  for (const expected of ['Grüße Привет', 'שלום עולם', ...needFonts, ...lines])
    expect(text.split(expected), expected).toHaveLength(2);
  const pages = text.split('\f').length - 1;
  expect(pages).toBe(hasOwnWindow ? 5 : 3);
  const images = execFileSync('pdfimages', ['-list', path], { encoding: 'utf8' }).match(/^ *\d+ +\d+ image /gm) ?? [];
  expect(images).toHaveLength(hasOwnWindow ? 0 : pages);
  // WebKitGTK prints no links.
  if (!hasOwnWindow)
    expect(execFileSync('pdfinfo', ['-url', path], { encoding: 'utf8' })).toMatch(/3 +Annotation +\S+\/next\?a=\(1\)/);
  expect(readFileSync(path).subarray(0, 5).toString()).toBe('%PDF-');
  expect(await agent.error('pdf_export', { filename: 'a/b' })).toMatch(/^invalid_argument/);
});

test('render_html runs scripts and resolves links, and has nothing of the base', async () => {
  const { agent, site } = browser;
  await browser.open('<script>document.cookie = "sid=1"; localStorage.key1 = 1</script>');
  const html = `<title>Made</title><a href=docs>Docs</a><img src=/spy><iframe src=${site.origin}/spy></iframe><button onclick="this.textContent = 'Ran'">Go</button>
    <script>console.log('first line'); fetch('/spy', { credentials: 'include' }).catch(() => {})</script>`;
  expect(await agent.call('render_html', { html, baseURL: `${site.origin}/a/` })).toMatch(/^rendered/);
  expect(await agent.call('click', { selector: 'button' })).toContain('"Ran"');
  expect(await agent.json('list_links')).toMatchObject([{ href: `${site.origin}/a/docs` }]);
  expect(await agent.call('console_logs')).toContain('first line');
  expect(await agent.error('storage', { kind: 'local', op: 'keys' })).toMatch(/^page_error/);
  expect(await agent.call('eval_js', { script: 'try { document.cookie } catch { "" }' })).toBe('');
  expect(site.requestsTo('/spy')).toEqual([]);
  expect(await agent.error('render_html', { html, baseURL: 'file:///etc/' })).toMatch(/^invalid_argument/);
});
