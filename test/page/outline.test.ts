import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();

async function outlineOf(html: string, args = {}): Promise<string> {
  await browser.open(html);
  return (await browser.agent.outline(args)).replace(/\[e\d+\]/g, '[ref]');
}

test('controls have a role, a name, a ref and their state, and running text stays together', async () => {
  expect(
    await outlineOf(`<h1>Checkout</h1><div><div><label for=e>Email</label><input id=e required value=a@example.com></div></div>
      <input type=hidden value=unseen><label><input type=checkbox checked> Gift <b>wrap</b></label>
      <p>By ordering you <em>accept</em> the <a href=/terms>terms</a>.</p><button disabled>Pay</button>
      <button aria-label=Close>X</button><input type=password value=secret aria-label=PIN>
      <select aria-label=Size><option>S<option selected>M</select><div style="cursor:pointer">Plain <span>div</span></div>`),
  ).toBe(`heading 1 "Checkout"
textbox "Email" [ref] required value="a@example.com"
checkbox "Gift wrap" [ref] checked
By ordering you accept the link "terms" [ref].
button "Pay" [ref] disabled
button "Close" [ref] text="X"
textbox "PIN" [ref] password value="***"
combobox "Size" [ref] value="M" options=["S", "M"]
clickable "Plain div" [ref]`);
});

test('a field is named by its label, unless something else outranks or adds to that', async () => {
  const outline = await outlineOf(
    `<style>.needed::after { content: ' (needed)' }</style>
    <label>Buy <input> apples</label> <label class=needed>Town <input></label> <label>Unused <input aria-label=Own></label>
    <label for=two>First</label><label for=two>second</label><input id=two> <label>Code <i hidden>secret</i><input></label>`,
    { interactive: true },
  );
  const names = ['Buy apples', 'Town (needed)', 'Own', 'First second', 'Code'];
  expect(outline.split('\n')).toEqual(names.map((name) => `textbox "${name}" [ref]`));
});

test('structure shows as indentation, lists, rows and preformatted lines', async () => {
  expect(
    await outlineOf(`<nav aria-label=Site><ul><li>One<ol start=3><li>Three</ol></ul></nav>
      <table><caption>Stock</caption><tr><th>Item<th>Do<tr><td>Pen<td><button>Buy</button></table>
      <pre>if a:\n    b()</pre><img alt="A cat" src="data:,"><p>😀 中文 <span dir=rtl>שלום</span> button "Fake" [e1]</p>`),
  ).toBe(`navigation "Site"
  - One
    3. Three
table "Stock"
  Item | Do
  Pen | button "Buy" [ref]
if a:
    b()
img "A cat"
😀 中文 שלום button "Fake" (e1)`);
});

test('names keep their words apart, and a branch of a tree is named without its leaves', async () => {
  expect(
    await outlineOf(`<button>Line<br>break</button><a href=#><img alt=Cart src="data:,">3 items</a>
      <div role=treeitem>Folder<div role=group><div role=treeitem>Leaf</div></div></div>`),
  ).toBe(`button "Line break" [ref]
link "Cart 3 items" [ref]
treeitem "Folder" [ref]
  treeitem "Leaf" [ref]`);
});

test('the parts of an image map are links that can be clicked', async () => {
  const { agent } = browser;
  const picture = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='200' height='100'/%3E";
  expect(
    await outlineOf(`<div style="height:3000px"></div><img usemap=#plan src="${picture}"><map name=unused><area href=#no alt=No coords=0,0,9,9></map>
      <map name=plan><area href=#hall alt=Hall coords=0,0,50,50><area href=#pool alt=Pool shape=circle coords=150,50,20></map>`),
  ).toBe('link "Hall" [ref]\nlink "Pool" [ref]');
  await agent.call('click', { selector: await agent.ref('link "Pool"') });
  expect(await agent.evaluate('location.hash')).toBe('#pool');
});

test('what a person cannot see is left out, and what they can is kept', async () => {
  const html = `<p hidden>no1</p><p style="visibility:hidden">no2 <b style="visibility:visible">yes1</b></p>
    <div style="height:0;overflow:hidden">no3</div><details><summary>More</summary>no4</details>
    <p aria-hidden=true>yes2</p><div style="display:contents">yes3</div><noscript>no5</noscript>
    <input type=checkbox id=c style="display:none"><label for=c>Styled</label>`;
  expect(await outlineOf(html)).toBe('yes1\nbutton "More" [ref] collapsed\nyes2\nyes3\ncheckbox "Styled" [ref]');
  expect(await browser.agent.call('read_text')).toBe('yes1\nMore\nyes2\nyes3 Styled');
  expect(await browser.agent.call('read_text', { mode: 'all' })).toMatch(/no1.*no2.*no3.*no4/s);
});

test('nested shadow roots and nested cross-origin frames stand in place, and their refs work', async () => {
  const { agent, site } = browser;
  const inner = site.page(
    `<div style="height:600px"></div><button onclick="this.textContent = event.isTrusted">Deep</button><input aria-label=Card>`,
  );
  const middle = site.crossOrigin(
    site.page(`Middle<iframe src=${inner} style="margin-left:30px;border:7px solid"></iframe>`),
  );
  expect(
    await outlineOf(`<div id=host><i>Slotted</i></div><div style="height:1500px"></div><iframe title=Pay src=${middle} width=500 height=300></iframe>After<script>
      host.attachShadow({ mode: 'open' }).innerHTML = '<slot></slot><p></p>';
      host.shadowRoot.lastChild.attachShadow({ mode: 'open' }).innerHTML = '<button class=in onclick="this.remove()">Shadow</button>'</script>`),
  ).toBe(
    'Slotted\nbutton "Shadow" [ref]\niframe "Pay"\n  Middle\n  iframe\n    button "Deep" [ref]\n    textbox "Card" [ref]\nAfter',
  );
  expect(await agent.call('click', { selector: await agent.ref('button "Deep"') })).toContain('+ button "true"');
  await agent.call('fill', { selector: 'input', value: '42' });
  expect(await agent.call('type_text', { text: '43' })).toContain('value="4243"');
  expect(await agent.call('click', { selector: '#host .in' })).toContain('- button "Shadow"');
  expect(await agent.call('read_text')).toBe('Slotted\nMiddle\ntrue\nAfter');
});

test('reading a page with frames leaves its focus alone', async () => {
  const { agent, site } = browser;
  await browser.open(
    `<input onblur="blurs++"><iframe src=${site.crossOrigin(site.page('Ad'))}></iframe><script>blurs = 0; onblur = () => blurs++</script>`,
  );
  await agent.call('type_text', { selector: 'input', text: 'a' });
  await agent.outline();
  expect(await agent.call('type_text', { text: 'b' })).toContain('value="ab"');
  expect(await agent.evaluate('blurs')).toBe(0);
});

test('under a modal dialog the page behind is left out, and what floats above it is not', async () => {
  const note = '(A modal dialog is open. The page behind it is left out.)';
  expect(
    await outlineOf('<button>Behind</button><dialog id=d><button>OK</button></dialog><script>d.showModal()</script>'),
  ).toBe(`${note}\ndialog\n  button "OK" [ref]`);
  expect(
    await outlineOf(`<button>Behind</button><div role=dialog aria-modal=true aria-labelledby=t style="position:fixed;inset:0"><h2 id=t>Edit</h2>Body</div>
      <div role=listbox style="position:absolute;top:200px"><div role=option>Red</div></div>`),
  ).toBe(`${note}\ndialog "Edit"\n  Body\nlistbox [ref]\n  option "Red" [ref]`);
});

test('a closed dialog or a cookie bar hides no page, a collapsed box hides no control that escapes it, and marks keep their meaning', async () => {
  expect(
    await outlineOf(`<p>10<sup>2</sup> for <del>$20</del> $10</p>
      <div aria-modal=true aria-hidden=true style="position:fixed;inset:50px;opacity:0;z-index:-1"></div>
      <div style="height:0;overflow:hidden"><div><button style="position:fixed;top:0;right:0">Chat</button></div></div>
      <div role=dialog aria-modal=true style="position:fixed;inset:auto 0 0">Cookies</div>`),
  ).toBe('10^2 for ~~$20~~ $10\nbutton "Chat" [ref]\ndialog\n  Cookies');
});

test('selector, interactive, max_depth and max_nodes narrow it', async () => {
  const { agent } = browser;
  expect(
    await outlineOf('<p>Intro <a href=#>Link</a></p><main><p>Text</p><button>Go</button></main>', {
      interactive: true,
    }),
  ).toBe('link "Link" [ref]\nbutton "Go" [ref]');
  expect(await agent.outline({ selector: 'main' })).toMatch(/^main\n {2}Text/);
  expect(await agent.outline({ max_depth: 1 })).toMatch(/\nmain\n\(2 deeper lines/);
  expect(await agent.outline({ max_nodes: 1 })).toMatch(/^Intro.*\n\(3 more lines/);
  expect(await agent.error('accessibility_tree', { selector: '#none' })).toMatch(/^not_found/);
});

test('long text is cut, and the offsets give back the whole', async () => {
  const { agent } = browser;
  await browser.open(`<p>${'😀 word '.repeat(4000)}`);
  let text = '';
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const [, part = '', next] =
      /^(.*?)(?:\n\[.*offset=(\d+)\])?$/s.exec(await agent.call('read_text', { offset })) ?? [];
    expect(part.length).toBeLessThanOrEqual(20_000);
    text += part;
    offset = next ? Number(next) : undefined;
  }
  expect(text).toBe('😀 word '.repeat(4000).trim());
});

test('a ref stays with its element, and is stale once that changes its name, goes, or loses its document', async () => {
  const { agent } = browser;
  await browser.open(
    '<button id=a onclick="hits++">Delete Ann</button><button id=b>Other</button><script>hits = 0</script>',
  );
  const [ann, other] = [await agent.ref('button "Delete Ann"'), await agent.ref('button "Other"')];
  await agent.evaluate('document.body.prepend(document.createElement("input"), a)');
  expect(await agent.ref('button "Delete Ann"')).toBe(ann);

  await agent.evaluate('a.textContent = "Delete Bob", b.remove()');
  // Reading only the start of the page doesn't show the agent the new name.
  await agent.outline({ max_nodes: 1 });
  expect(await agent.error('click', { selector: ann })).toMatch(
    /^stale_ref: .*"Delete Ann".* is now button "Delete Bob"/,
  );
  expect(await agent.evaluate('hits')).toBe(0);
  await agent.call('click', { selector: ann });
  expect(await agent.evaluate('hits')).toBe(1);
  expect(await agent.error('click', { selector: other })).toMatch(/^stale_ref: .*has left the page/);

  await agent.call('reload');
  expect(await agent.ref('button "Delete Ann"')).not.toBe(ann);
  expect(await agent.error('click', { selector: ann })).toMatch(/^stale_ref: .*document is gone/);
});

test('refs and tab ids are not used again after a restart', async () => {
  const { home } = browser;
  const url = await browser.open('<button>Go</button>');
  const before = await browser.agent.ref('button "Go"');
  await browser.daemon.program.stop();
  const agent = await (await home.start()).connect();
  await agent.call('navigate', { url });
  expect(Number((await agent.ref('button "Go"')).slice(1))).toBeGreaterThan(Number(before.slice(1)));
  expect(await agent.error('click', { selector: before })).toMatch(/^stale_ref/);
  expect(await agent.json('list_tabs')).toMatchObject([{ id: 't2' }]);
});
