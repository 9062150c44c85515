import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();

test('find gives the best lines with refs and their section', async () => {
  const { agent } = browser;
  await browser.open(`<nav><a href=#>Cart</a></nav><main><h2>Pens</h2><p>Add some to your cart today</p><button>Add to cart</button>
    <h2>Café cups</h2><button>Add to cart</button></main>`);
  const [best] = (await agent.call('find', { query: 'add to cart cafe' })).split('\n');
  expect(best).toMatch(/^button "Add to cart" \[e\d+\] row="Café cups" \(in main, heading 2 "Café cups"\)$/);
  expect(await agent.call('find', { query: 'cart', role: 'link' })).toMatch(/^link "Cart" \[e\d+\] \(in navigation\)$/);
  expect(await agent.result('find', { query: 'cart', limit: 1 })).toMatchObject({
    notes: expect.stringContaining('offset=1'),
  });
  expect(await agent.call('find', { query: 'zebra' })).toMatch(/^Nothing/);
  expect(await agent.error('find', { query: ' ' })).toMatch(/^invalid_argument/);
});

test('find_in_page matches across inline tags and in frames, and not in hidden text', async () => {
  const { agent, site } = browser;
  await browser.open(`<p>The <b>qui</b>ck\n (fox) jumps</p><p hidden>quick (fox)</p>
    <iframe style="margin-top:300px" src=${site.crossOrigin(site.page('A QUICK (FOX)'))}></iframe>`);
  const [own, framed, ...rest] = await agent.json('find_in_page', { query: 'quick (fox)' });
  expect(own).toMatchObject({ match: 'quick (fox)', context: 'The quick (fox) jumps' });
  expect(own.bounds.width).toBeGreaterThan(50);
  expect(framed.bounds.y).toBeGreaterThan(300);
  expect(rest).toEqual([]);
  expect(await agent.json('find_in_page', { query: 'QUICK', case_sensitive: true })).toHaveLength(1);
  expect(await agent.error('find_in_page')).toMatch(/^invalid_argument: query is missing/);
});

test('get_element describes an element, masks a password, and gives null for none', async () => {
  const { agent } = browser;
  await browser.open(
    '<input id=p type=password value=abc style="position:absolute;left:10px;top:20px;width:100px;height:30px;box-sizing:border-box"><p hidden>Gone</p>',
  );
  expect(await agent.json('get_element', { selector: '#p' })).toMatchObject({
    tag: 'input',
    value: '***',
    attributes: { id: 'p', value: '***' },
    bounds: { x: 10, y: 20, width: 100, height: 30 },
    visible: true,
  });
  expect(await agent.json('get_element', { selector: 'p' })).toMatchObject({ text: 'Gone', visible: false });
  expect(await agent.call('get_element', { selector: '#none' })).toBe('null');
  expect(await agent.error('get_element', { selector: 'xpath=//[' })).toMatch(/^invalid_argument/);
});

test('inspect_page adds a screenshot only when controls lack names, or when forced', async () => {
  const { agent } = browser;
  await browser.open('<button>Named</button>');
  expect(await agent.result('inspect_page')).toMatchObject({
    text: expect.stringContaining('button "Named"'),
    image: undefined,
  });
  const marked = await agent.result('inspect_page', { force_screenshot: true });
  expect(marked.image?.equals((await agent.result('screenshot')).image ?? marked.image)).toBe(false);
  await browser.open('<button style="width:40px;height:40px"></button>'.repeat(4));
  expect((await agent.result('inspect_page')).image).toBeDefined();
  expect(await agent.error('inspect_page', { max_depth: 0 })).toMatch(/^invalid_argument/);
});

test('read_page gives Markdown of the article or of everything, under Trusted Types too', async () => {
  const { agent, site } = browser;
  const html = `<nav class=menu>${'<a href=/home>Menu item</a> '.repeat(20)}</nav><article><h1>Tides</h1>
    ${'<p>The moon pulls the sea, and the sea, being water, follows it around the earth twice a day.</p>'.repeat(8)}
    <p>See <a href=/moon>the moon</a> and <code>tide_table</code>.</p><p hidden>Unseen</p>
    <table><tr><th>Port<th>Note<th>Height<tr><td>A|B<td><td>4 m</table><pre><code class=language-py>if x:\n    y()</code></pre></article>`;
  await agent.call('navigate', {
    url: site.page(html, '/tides', { 'content-security-policy': "require-trusted-types-for 'script'" }),
  });
  const article = await agent.result('read_page');
  expect(article.text).toMatch(/^# Tides\n/);
  expect(article.text).toContain(`See [the moon](${site.origin}/moon) and \`tide_table\`.`);
  expect(article.text).toContain('| Port | Note | Height |\n| --- | --- | --- |\n| A\\|B |  | 4 m |');
  expect(article.text).toContain('```py\nif x:\n    y()\n```');
  expect(article.text).not.toMatch(/Menu item|Unseen/);
  expect(article.notes).toContain('Mode full');
  expect(await agent.call('read_page', { mode: 'full' })).toContain('[Menu item]');
  expect(await agent.call('read_page', { selector: 'h1' })).toBe('# Tides');
  expect(await agent.error('read_page', { mode: 'some' })).toMatch(
    /^invalid_argument: mode must be one of article, full/,
  );
});

test('page_metadata reads the head, and survives broken JSON-LD', async () => {
  const { agent, site } = browser;
  const url =
    await browser.open(`<html lang=de><title>T</title><meta name=description content=D><meta property=og:title content=O>
    <meta name=twitter:card content=C><link rel=canonical href=/c><link rel=icon href=/i.png><link rel=alternate type=application/rss+xml href=/feed>
    <script type=application/ld+json>{"@type":"Thing"}</script><script type=application/ld+json>{</script>`);
  expect(await agent.json('page_metadata')).toEqual({
    ...{
      url,
      title: 'T',
      lang: 'de',
      charset: 'UTF-8',
      description: 'D',
      canonical: `${site.origin}/c`,
      viewport: null,
      theme_color: null,
    },
    ...{
      og: { title: 'O' },
      twitter: { card: 'C' },
      meta: { description: 'D' },
      favicons: [`${site.origin}/i.png`],
      manifest: null,
    },
    rss: [`${site.origin}/feed`],
    json_ld: [{ '@type': 'Thing' }, '(left out: not valid JSON)'],
  });
});

test('list_links is cut by whole entries, and its refs can be clicked', async () => {
  const { agent, site } = browser;
  await browser.open(Array.from({ length: 250 }, (_, index) => `<a href=#${index}>Link ${index}</a>`).join(' '));
  const first = await agent.result('list_links');
  expect(JSON.parse(first.text)).toHaveLength(200);
  expect(first.notes).toBe('50 more entries remain. Continue with offset=200');
  const [link] = await agent.json('list_links', { offset: 200, limit: '1' });
  expect(link).toMatchObject({ text: 'Link 200', href: expect.stringContaining(site.origin) });
  expect(await agent.call('click', { selector: link.ref })).toContain('#200');
});

test('list_forms is not misled by fields that are named like members of the form', async () => {
  const { agent, site } = browser;
  await browser.open(
    '<form id=f action=/go method=post><label>Do <input name=action value=x></label><input name=id><input name=elements type=password value=pw></form>',
  );
  expect(await agent.json('list_forms')).toMatchObject([
    {
      ...{ action: `${site.origin}/go`, method: 'post', id: 'f', name: '' },
      fields: [
        { tag: 'input', type: 'text', name: 'action', value: 'x', label: 'Do', ref: expect.stringMatching(/^e\d+$/) },
        { name: 'id' },
        { value: '***' },
      ],
    },
  ]);
});

test('read_page copes with a table of thousands of rows', async () => {
  await browser.open(
    `<table>${Array.from({ length: 5000 }, (_, row) => `<tr><td>${row}<td>a<td>b<td>c`).join('')}</table>`,
  );
  expect(await browser.agent.call('read_page', { mode: 'full', max_chars: 1_000_000 })).toMatch(
    /\n\| 4999 \| a \| b \| c \|$/,
  );
});
