// Times read_text on PDFs of 50 and of 500 pages, whose cost should grow with their length and no faster.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { PDFDocument } from '@cantoo/pdf-lib';
import { call, median, startDaemon, timed } from './support.js';

const PAGE_COUNTS = [50, 500];
const RUNS = 5;
const LINES = Array.from(
  { length: 40 },
  (_, line) => `Line ${line} of a page that is about as full as a report's.`,
).join('\n');

async function pdfOf(pageCount) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont('Helvetica');
  for (let page = 0; page < pageCount; page++)
    pdf.addPage().drawText(LINES, { x: 50, y: 780, size: 11, lineHeight: 16, font });
  return Buffer.from(await pdf.save());
}

const files = await Promise.all(PAGE_COUNTS.map(pdfOf));
const server = createServer(({ url }, response) =>
  response.writeHead(200, { 'content-type': 'application/pdf' }).end(files[Number(url[1])]),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const daemon = await startDaemon([]);
const client = await daemon.connect();
const samples = PAGE_COUNTS.map(() => []);
try {
  for (let run = 0; run < RUNS; run++) {
    for (const [index, pageCount] of PAGE_COUNTS.entries()) {
      await call(client, 'navigate', { url: `http://127.0.0.1:${server.address().port}/${index}?${run}` });
      await call(client, 'wait_for', { text: 'Line 39' });
      const { ms, result } = await timed(() => call(client, 'read_text', { max_chars: 100 }));
      if (!result.includes(`Page 1 of ${pageCount}`)) throw new Error(`The PDF was not read: ${result}`);
      samples[index].push(ms);
    }
  }
} finally {
  await daemon.stop();
  server.close();
}
console.table(PAGE_COUNTS.map((pages, index) => ({ pages, 'median (ms)': Math.round(median(samples[index])) })));
