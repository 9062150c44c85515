/** Loads, frames, dialogs, cookies, files and screenshots. */

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withLogin } from '../common/address.ts';
import { hasFault } from '../common/backend-error.ts';
import { pngSize } from '../system/images.ts';
import { settlesWithin } from '../system/waiting.ts';
import type { Probes } from './probe.ts';
import { PAGE_HEIGHT } from './probe-page.ts';
import { EFFECT_WAIT_MS, NotTried, type Trial } from './trial.ts';
import { openHidden, openInFront, openVisible } from './window-states.ts';

/** Room for a scroll bar. */
const SIZE_TOLERANCE = 0.05;

async function readsCookie(trial: Trial, name: string): Promise<'is read' | 'is not read'> {
  await trial.open('cookies');
  return (await trial.tab.cookies([])).some((cookie) => cookie.name === name) ? 'is read' : 'is not read';
}

/** A driver's refusal is a finding. A browser that is stuck or gone is not. */
function unlessRefused<Result>(command: Promise<Result>): Promise<Result | undefined> {
  return command.catch((error) => (hasFault(error, 'other', 'frame-gone') ? undefined : Promise.reject(error)));
}

export const pageProbes = {
  screenshot: {
    title: 'A screenshot covers',
    async run(trial) {
      const page = await openVisible(trial);
      const shot = pngSize(await trial.tab.screenshot());
      const [width, height] = await page.run<[number, number]>('[innerWidth, innerHeight]');
      // It comes at the screen's pixel ratio, so only its shape tells.
      const covers = (cssHeight: number) =>
        Math.abs((shot.height * width) / shot.width / cssHeight - 1) < SIZE_TOLERANCE;
      if (covers(height)) return 'the viewport';
      return covers(PAGE_HEIGHT) ? 'the whole page' : 'another size';
    },
  },
  screenshotHidden: {
    title: 'Hidden: a screenshot',
    spoilsBrowser: true,
    async run(trial) {
      const page = await openHidden(trial);
      const shoot = async (colour: string) => {
        await page.run(`document.body.style.background = '${colour}'`);
        const shot = trial.tab.screenshot().catch(() => undefined);
        return (await settlesWithin(shot, EFFECT_WAIT_MS, trial.setting.signal)) ? shot : undefined;
      };
      const first = await shoot('red');
      const second = first && (await shoot('blue'));
      if (second && !(await page.run('document.hidden'))) throw new NotTried('the window did not stay hidden');
      return second && !second.equals(first) ? 'is current' : 'is not current';
    },
  },
  frameCookies: {
    title: 'The cookies that are read in a frame',
    async run(trial) {
      const [page, inner] = [await trial.open(), trial.setting.site.newPage()];
      await page.run(`document.body.insertAdjacentHTML('afterbegin', '<iframe src="${inner.url}"></iframe>')`);
      await trial.untilLoaded(inner);
      // It gets the path of the frame, which is not the page's.
      await inner.run(`document.cookie = 'framed=1'`);
      const cookies = await trial.tab.cookies(await trial.askPageScript([], 'frames'));
      return cookies.some(({ name }) => name === 'framed') ? "the frame's" : "the top page's";
    },
  },
  dialogInLoad: {
    title: 'A dialog that opens during a load',
    spoilsBrowser: true,
    async run(trial) {
      const page = await trial.open();
      await page.run(`setTimeout(() => { location.reload(); alert('probe') }, 50)`);
      const ask = () =>
        trial.askPageScript([], 'frames').then(
          () => false,
          (error) => hasFault(error, 'dialog'),
        );
      return (await settlesWithin(trial.soon(ask), 2 * EFFECT_WAIT_MS, trial.setting.signal)) ? 'is told' : 'stalls';
    },
  },
  httpOnlyCookie: { title: 'An HttpOnly cookie', run: (trial) => readsCookie(trial, 'own') },
  otherPathsCookie: { title: "Another path's cookie", run: (trial) => readsCookie(trial, 'other') },
  addedCookie: {
    title: 'A cookie that the driver adds',
    async run(trial) {
      const page = await trial.open();
      const { hostname: domain, pathname: path } = new URL(page.url);
      await unlessRefused(
        trial.tab.addCookie({
          name: 'added',
          value: '1',
          domain,
          path,
          secure: false,
          httpOnly: true,
          sameSite: 'Lax',
        }),
      );
      // Each answer of the page is a request.
      const isSent = () => page.run('0').then(() => page.requests.some(({ cookie }) => cookie.includes('added=1')));
      return (await trial.soon(isSent)) ? 'is sent' : 'is dropped';
    },
  },
  upload: {
    title: 'An upload of a private file',
    async run(trial) {
      const page = await trial.open();
      await trial.askPageScript([], 'findFileInput', { ref: 0, selector: { kind: 'css', query: '#file' } });
      const ref = (await trial.askPageScript([], 'fileInput'))?.ref;
      if (ref === undefined) throw new Error('the page has no file input');
      const folder = await mkdtemp(join(tmpdir(), 'mcp-browser-probe-'));
      try {
        const path = join(folder, 'probe.txt');
        await writeFile(path, 'probe', { mode: 0o600 });
        await page.run('file.onchange = async () => (window.uploaded = await file.files[0].text()); 0');
        if ((await unlessRefused(trial.tab.chooseFiles([], ref, [path]))) === false)
          throw new NotTried('the driver runs elsewhere');
        return (await trial.soonIn(page, `window.uploaded === 'probe'`)) ? 'arrives' : 'is lost';
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  },
  dialog: {
    title: 'A confirm dialog',
    async run(trial) {
      const page = await trial.open();
      await page.run(`setTimeout(() => (window.answer = confirm('probe')), 100)`);
      if (!(await trial.soon(async () => (await trial.tab.dialog())?.text === 'probe'))) return 'is not seen';
      await trial.askPageScript([], 'frames').catch((error) => hasFault(error, 'dialog') || Promise.reject(error));
      const dialog = await trial.tab.dialog();
      if (!dialog || !(await trial.tab.answerDialog(dialog, true, undefined))) return 'closes by itself';
      return (await trial.soonIn(page, 'window.answer')) ? 'waits for its answer' : 'loses its answer';
    },
  },
  crossOriginFrame: {
    title: 'A frame of another origin',
    async run(trial) {
      const [page, inner] = [await openInFront(trial), trial.setting.otherSite.newPage()];
      const frame = `<iframe src="${inner.url}" style="width: 100%; border: 0"></iframe>`;
      await page.run(`document.body.insertAdjacentHTML('afterbegin', '${frame}')`);
      await trial.untilLoaded(inner);
      const frames = await trial.askPageScript([], 'frames');
      await unlessRefused(trial.runByDriver(frames, 'window.wasReached = true'));
      if (!(await trial.soonIn(inner, 'window.wasReached'))) return 'is out of reach';
      // A script can give such a frame's field the focus only after real input has reached the frame.
      return (await trial.click(inner)) && (await trial.type(inner, frames))
        ? 'takes script and input'
        : 'takes only script';
    },
  },
  pendingLoad: {
    title: 'Loading from a silent server',
    spoilsBrowser: true,
    async run(trial) {
      const page = trial.setting.site.newPage();
      const loading = trial.tab.load(`${page.url}silence`);
      if (!(await settlesWithin(loading, EFFECT_WAIT_MS, trial.setting.signal))) return 'waits';
      await loading;
      if (!(await trial.soon(() => page.requests.length > 0))) throw new Error('the page was not asked for');
      return 'returns at once';
    },
  },
  loginInAddress: {
    title: 'user:password@ in an address',
    // A login that is ignored leaves a prompt.
    spoilsBrowser: true,
    async run(trial) {
      await trial.open();
      const { url, requests } = trial.setting.site.newPage();
      await trial.tab.load(withLogin(new URL(`${url}login`), 'probe:probe').href);
      if (!(await trial.soon(() => requests.length > 0))) throw new Error('the page was not asked for');
      return (await trial.soon(() => requests.some(({ authorization }) => authorization))) ? 'is sent' : 'is ignored';
    },
  },
} satisfies Partial<Probes>;
