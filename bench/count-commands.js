// Preloaded into the daemon. It adds one byte to a file for each WebDriver command, whichever HTTP client sends it.
import { subscribe } from 'node:diagnostics_channel';
import { openSync, writeSync } from 'node:fs';

const tally = openSync(process.env.BENCH_TALLY, 'a');
for (const channel of ['undici:request:create', 'http.client.request.start'])
  subscribe(channel, ({ request }) => request.path.startsWith('/session/') && writeSync(tally, '.'));
