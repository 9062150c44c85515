// The same work through a real MCP client on our two Linux engines and on the peers. Arguments choose parts and contenders.

import { existsSync } from 'node:fs';
import { compareCalls } from './calls.js';
import { CHROMIUM, CONTENDERS, installPeers, peersAmong } from './contenders.js';
import { PYTHON_DOCS, servePages } from './pages.js';
import { compareRedraws } from './redraws/compare.js';
import { compareScripts } from './scripts.js';
import { compareShells } from './shell.js';
import { compareSizes } from './size.js';
import { sweepTools } from './sweep.js';
import { compareTasks } from './tasks/compare.js';
import { compareWindowStates } from './window-states.js';

const PARTS = {
  calls: compareCalls,
  tasks: compareTasks,
  shell: compareShells,
  scripts: compareScripts,
  redraws: compareRedraws,
  size: compareSizes,
  sweep: sweepTools,
  'stand-in': (_, pages) => compareWindowStates(pages.small),
};

const asked = process.argv.slice(2);
function chosenFrom(all) {
  const named = Object.keys(all).filter((name) => asked.includes(name));
  return named.length > 0 ? named : Object.keys(all);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const known = Object.keys({ ...PARTS, ...CONTENDERS });
const unknown = asked.find((name) => !known.includes(name));
if (unknown) refuse(`There is no "${unknown}"; choose among ${known.join(', ')}.`);
const names = chosenFrom(CONTENDERS);
const hasPeers = peersAmong(names).length > 0;
const docs = PYTHON_DOCS.find(existsSync);
if (!docs || (hasPeers && !existsSync(CHROMIUM))) refuse('Run: sudo apt-get install chromium python3.11-doc');
if (hasPeers) installPeers();

const pages = await servePages(docs);
if (hasPeers) console.log("Each ratio is of our figure to the better peer's. The peers run Chromium.");
for (const part of chosenFrom(PARTS)) await PARTS[part](names, pages);
pages.close();
