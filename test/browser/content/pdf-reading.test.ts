import { PDFDocument, rgb } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const PDF = { 'content-type': 'application/pdf' };
const ROWS = Array.from({ length: 20 }, (_, index) => `Row ${index + 1} is ripe.`);
const WHOLE = ROWS.map((row, index) => `[Page ${index + 1} of 20]\n${row}`).join('\n\n');

async function pdfOf(texts, change = () => {}) {
  const pdf = await PDFDocument.create();
  for (const text of texts) pdf.addPage().drawText(text, { x: 50, y: 700 });
  await change(pdf);
  return Buffer.from(await pdf.save());
}

const open = (name, bytes) => browser.agent.call('navigate', { url: browser.site.file(`/${name}.pdf`, bytes, PDF) });
/** Leaves the document as Safari's is: with no frame that holds the bytes. */
const removeViewer = () => browser.agent.evaluate('document.querySelector("iframe")?.remove()');

test.for([true, false])(
  'a PDF behind a login is read and searched whole, at once (with a viewer frame: %s)',
  async (hasViewer) => {
    const { agent, site } = browser;
    const bytes = await pdfOf(ROWS);
    const url = site.route('/private', (response, { headers }) =>
      headers.cookie ? response.writeHead(200, PDF).end(bytes) : response.writeHead(403).end(),
    );
    await agent.call('navigate', { url: site.page('In', '/login', { 'set-cookie': 'id=1; HttpOnly' }) });
    await agent.call('navigate', { url });
    if (!hasViewer) await removeViewer();
    expect(await agent.call('read_text')).toBe(WHOLE);
    expect(await agent.call('read_page')).toMatch(/^## Page 1 of 20\n\nRow 1 .*Row 20 is ripe\.$/s);
    expect(await agent.json('find_in_page', { query: 'row 19' })).toMatchObject([{ match: 'Row 19', page: 19 }]);
    expect(await agent.outline()).toContain('read_text gives every page');
    if (hasViewer && process.platform === 'linux')
      expect(await agent.call('wait_for', { text: 'Row 1 is' })).toBe('matched');
  },
);

thorough('an embedded PDF and a blob stand in their places', async () => {
  const { agent, site } = browser;
  const url = site.file('/embedded.pdf', await pdfOf(ROWS), PDF);
  await browser.open(`Before<embed src=${url} width=400 height=300>Between<iframe id=shown></iframe>After`);
  await agent.evaluate(`fetch('${url}').then(async (answer) => shown.src = URL.createObjectURL(await answer.blob()))`);
  await expect.poll(() => agent.call('read_text')).toBe(`Before\n${WHOLE}\nBetween\n${WHOLE}\nAfter`);
});

test("a form's answer is read without a second request, or else not at all", async () => {
  const { agent, site } = browser;
  const bytes = await pdfOf(['Receipt']);
  site.route('/pay', (response) => response.writeHead(200, PDF).end(bytes));
  const pay = () =>
    browser
      .open('<form method=post action=/pay><button>Pay</button></form>')
      .then(() => agent.call('click', { selector: 'button' }));
  await pay();
  if (process.platform === 'linux') expect(await agent.call('read_text')).toContain('Receipt');
  await pay();
  await removeViewer();
  expect(await agent.error('read_text')).toMatch(/^unsupported: .*answer to a form/);
  expect(site.requestsTo('/pay').map(({ method }) => method)).toEqual(['POST', 'POST']);
});

test('pages without text are named, and what is typed into a form is read', async () => {
  const fillIn = (pdf) => {
    const field = pdf.getForm().createTextField('town');
    field.setText('Eastwick');
    field.addToPage(pdf.getPage(0));
  };
  await open('mixed', await pdfOf(['Words', ''], fillIn));
  const { text, notes } = await browser.agent.result('read_text');
  expect([text, notes]).toEqual([
    expect.stringContaining('(field town: Eastwick)'),
    expect.stringContaining('no text on 1 page (2), as in a scan'),
  ]);
  await open('scan', await pdfOf(['', '']));
  expect((await browser.agent.result('read_page')).notes).toContain('no text at all');
});

test("a stamped scan is named, tiny text is marked, and a table's cells keep their columns", async () => {
  const picture = await sharp({ create: { width: 600, height: 800, channels: 3, background: 'gray' } })
    .jpeg()
    .toBuffer();
  const draw = async (pdf) => {
    const [scan, table] = pdf.getPages();
    scan.drawImage(await pdf.embedJpg(new Uint8Array(picture)));
    const cells = [
      ['Debit', 200, 700],
      ['Credit', 350, 700],
      ['Pay', 50, 660],
      ['900', 350, 660],
    ];
    for (const [text, x, y] of cells) table.drawText(text, { x, y, size: 12 });
    table.drawText('Planted', { x: 50, y: 100, size: 0.5 });
    table.drawText('Pale words', { x: 50, y: 200, size: 12, color: rgb(1, 1, 1) });
    table.drawRectangle({ x: 40, y: 290, width: 200, height: 30, color: rgb(0, 0, 0.5) });
    table.drawText('On a bar', { x: 50, y: 300, size: 12, color: rgb(1, 1, 1) });
  };
  await open('stamped', await pdfOf(['Scanned by Phone', 'Item'], draw));
  const { text, notes } = await browser.agent.result('read_text');
  expect(notes).toContain('large picture and few words on 1 page (1)');
  const columnOf = (word) =>
    text
      .split('\n')
      .find((line) => line.includes(word))
      .indexOf(word);
  expect(columnOf('900')).toBe(columnOf('Credit'));
  expect(text.match(/\(hidden: .*?\)/g)).toEqual(['(hidden: "Planted")', '(hidden: "Pale words")']);
  expect(text).toContain('On a bar');
});

test.for([true, false])('an encrypted PDF and a broken one say so (with a viewer frame: %s)', async (hasViewer) => {
  const locked = await pdfOf(['Secret'], (pdf) => pdf.encrypt({ userPassword: 'open', ownerPassword: 'own' }));
  for (const [name, bytes] of Object.entries({ encrypted: locked, broken: Buffer.from('%PDF-1.4\nnothing') })) {
    await open(name, bytes);
    if (!hasViewer) await removeViewer();
    expect(await browser.agent.error('read_text')).toContain(`unsupported: The PDF is ${name}`);
  }
});
