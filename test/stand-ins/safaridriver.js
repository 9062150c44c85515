#!/usr/bin/env node
// Stands in for safaridriver on Linux: a proxy to the real WebKitWebDriver that enforces what Apple's documents and
// public reports say of Safari's capabilities, errors and limits. It is a model of Safari, and proves nothing about it.
//
// STAND_IN_FOLDER   holds events.jsonl (commands and violations), `paired` (a session that was not deleted) and `front` (the active app)
// STAND_IN_BROWSER  the browserName that it takes (default: safari)
// STAND_IN_ERROR    automation-off, paired or timeout: refuses sessions until the folder holds a file `fixed`
// STAND_IN_STATE    where Safari is, until the folder holds a file `state` that says otherwise:
//                   front (the default); behind: pointer actions are lost, and keys arrive; hidden: its windows are unmapped too
// STAND_IN_SHOT     whole-page: a screenshot has the page's height, and is blank outside the viewport
//                   display: it shows the whole display, good only for a look. The browser then composites nothing, and works far less
// STAND_IN_MAC      any value: it says that it is a Mac, where Command chords edit only while Safari is in front
// STAND_IN_STALL    any value: a script that meets a dialog is not answered until that dialog is
// STAND_IN_INPUT        dropped: no input arrives, though the page believes that it has the focus
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const SESSION_ERRORS = {
  'automation-off':
    "You must enable 'Allow remote automation' in the Developer section of Safari Settings to control Safari via WebDriver.",
  paired: 'The Safari instance is already paired with another WebDriver session.',
  timeout: 'The session timed out while connecting to a Safari instance.',
};
const SWAPPED = { 'stale element reference': 'no such element', 'no such element': 'stale element reference' };
const RIGHT_HAND_MODIFIERS = /[\uE050-\uE053]/;
const INPUT = /^POST \/(actions|element\/[^/]+\/(click|value))$/;
/** WebKitGTK counts presses within 400 ms as a double click. */
const BETWEEN_PRESSES_MS = 450;
/** The browser beneath would act on some Meta chords, so their default is prevented where the page can't tell. */
const AS_A_MAC = `if (navigator.platform !== 'MacIntel') {
  Object.defineProperty(navigator, 'platform', { value: 'MacIntel' });
  const prevent = Event.prototype.preventDefault;
  addEventListener('keydown', (event) => {
    if (!event.isTrusted || !event.metaKey) return;
    let isPrevented = false;
    Object.defineProperties(event, { defaultPrevented: { get: () => isPrevented }, preventDefault: { value: () => (isPrevented = true) } });
    prevent.call(event);
  }, true);
}`;
const [META, CONTROL] = ['\uE03D', '\uE009'];
const isMac = Boolean(process.env.STAND_IN_MAC);
const showsDisplay = process.env.STAND_IN_SHOT === 'display';
const NEVER = new Promise(() => {});

const { STAND_IN_BROWSER: browserName = 'safari', STAND_IN_ERROR: refusal, STAND_IN_INPUT: inputMode } = process.env;
const { port } = parseArgs({ options: { port: { type: 'string', short: 'p' } } }).values;
const scratch = mkdtempSync(join(tmpdir(), 'safaridriver-'));
const folder = process.env.STAND_IN_FOLDER ?? scratch;
const pairing = join(folder, 'paired');
const downloads = join(scratch, 'downloads');
const children = [];
// An address of its own, where no other test can take the port that was just found free.
const webkitHost = `127.${1 + (process.pid >> 16)}.${(process.pid >> 8) & 255}.${process.pid & 255}`;
let webkitPort;
let isBusy = false;
let display;
let desktopEnv;
let unmapped = [];
let knownHandles = '';
let framePath = [];

const record = (event) => appendFileSync(join(folder, 'events.jsonl'), `${JSON.stringify(event)}\n`);
const ok = (value = null) => ({ status: 200, value });
const failure = (status, error, message) => ({ status, value: { error, message, stacktrace: '' } });
const noSession = (message) => failure(500, 'session not created', `Could not create a session: ${message}`);

/** Notes something that a client of Safari must never do, and gives what it gets for it. */
function violation(what, answer) {
  record({ violation: what });
  return answer;
}

async function forward(method, path, body) {
  const sent = request({ host: webkitHost, port: webkitPort, method, path, agent: false });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  return { status: response.statusCode, value: JSON.parse(await text(response)).value };
}

/** Detached, since Xvfb would end on a Ctrl-C that is meant for the daemon. */
function startChild(program, args, options) {
  const child = spawn(program, args, { stdio: 'ignore', detached: true, ...options });
  children.unshift(child);
  return child;
}

async function startWebKit() {
  const xvfbArgs = ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-screen', '0', '1920x1200x24'];
  const [number] = await once(startChild('Xvfb', xvfbArgs, { stdio: ['ignore', 'pipe', 'ignore'] }).stdout, 'data');
  display = `:${String(number).trim()}`;
  const probe = createServer().listen(0, webkitHost);
  await once(probe, 'listening');
  webkitPort = probe.address().port;
  await once(probe.close(), 'close');
  writeFileSync(join(scratch, 'user-dirs.dirs'), `XDG_DOWNLOAD_DIR="${downloads}"\n`);
  desktopEnv = {
    ...process.env,
    DISPLAY: display,
    GDK_BACKEND: 'x11',
    WEBKIT_SKIA_ENABLE_CPU_RENDERING: '1',
    NO_AT_BRIDGE: '1',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    XDG_CONFIG_HOME: scratch,
    XDG_DATA_HOME: scratch,
    XDG_CACHE_HOME: scratch,
    ...(showsDisplay && { WEBKIT_DISABLE_COMPOSITING_MODE: '1' }),
  };
  startChild('WebKitWebDriver', [`--host=${webkitHost}`, `--port=${webkitPort}`], { env: desktopEnv });
  while (!(await forward('GET', '/status').catch(() => false))) await sleep(20);
}

async function newSession({ capabilities: { alwaysMatch, firstMatch = [] } }) {
  const { browserName: asked = '', ...rest } = { ...alwaysMatch, ...firstMatch[0] };
  const refused = Object.keys(rest).find((name) => rest[name] === false || name === 'webSocketUrl');
  if (refused) return violation(`capability ${refused}`, noSession(`The capability ${refused} is not supported.`));
  if (asked.toLowerCase() !== browserName.toLowerCase())
    return violation(`browserName ${asked}`, noSession('Browser name does not match.'));
  if (refusal && !existsSync(join(folder, 'fixed'))) return noSession(SESSION_ERRORS[refusal]);
  if (existsSync(pairing)) return noSession(SESSION_ERRORS.paired);
  if (!webkitPort) await startWebKit();
  const answer = await forward('POST', '/session', { capabilities: { alwaysMatch: rest } });
  if (answer.status !== 200) return answer;
  writeFileSync(pairing, answer.value.sessionId);
  if (isMac) answer.value.capabilities.platformName = 'macOS';
  writeFileSync(join(folder, 'front'), 'safari');
  answer.value.capabilities.browserName = browserName;
  return answer;
}

async function deleteSession(path) {
  const answer = await forward('DELETE', path);
  rmSync(pairing, { force: true });
  unmapped = [];
  for (const name of readdirSync(downloads)) rmSync(join(downloads, name));
  return answer;
}

async function addCookie(path, { cookie }) {
  const host = new URL((await forward('GET', path.replace(/cookie$/, 'url'))).value).hostname;
  const domain = cookie.domain?.replace(/^\.?/, '.');
  if (domain && !`.${host}`.endsWith(domain))
    return violation('cookie for a foreign domain', failure(400, 'invalid cookie domain', ''));
  if (!cookie.sameSite) return violation('cookie without sameSite', ok());
  return forward('POST', path, { cookie: { ...cookie, domain } });
}

function pictureOfDisplay() {
  const path = join(scratch, 'display.png');
  const script = `imports.gi.versions.Gtk = '3.0'; imports.gi.Gtk.init(null); const { Gdk } = imports.gi;
    Gdk.pixbuf_get_from_window(Gdk.get_default_root_window(), 0, 0, 1280, 900).savev(ARGV[0], 'png', [], [])`;
  execFileSync('gjs', ['-c', script, path], { env: desktopEnv });
  return readFileSync(path, 'base64');
}

async function atRetinaRatio(base64) {
  const { default: sharp } = await import('sharp');
  const png = Buffer.from(base64, 'base64');
  const doubled = sharp(png).resize({ width: png.readUInt32BE(16) * 2, kernel: 'nearest' });
  return (await doubled.png({ compressionLevel: 1 }).toBuffer()).toString('base64');
}

async function asWholePage(path, base64) {
  const { default: sharp } = await import('sharp');
  const script = 'return [scrollY, document.documentElement.scrollHeight - scrollY - innerHeight]';
  const [top, bottom] = (await forward('POST', path.replace(/screenshot$/, 'execute/sync'), { script, args: [] }))
    .value;
  return (await sharp(Buffer.from(base64, 'base64')).extend({ top, bottom }).toBuffer()).toString('base64');
}

function currentState() {
  const path = join(folder, 'state');
  return (existsSync(path) && readFileSync(path, 'utf8')) || process.env.STAND_IN_STATE || 'front';
}

function xdotool(...args) {
  const { stdout, error } = spawnSync('xdotool', args, { env: { ...process.env, DISPLAY: display }, encoding: 'utf8' });
  if (error) throw error;
  return stdout.split('\n').filter(Boolean);
}

function hideWindows() {
  const shown = xdotool('search', '--onlyvisible', '--class', 'MiniBrowser');
  for (const id of shown) xdotool('windowunmap', '--sync', id);
  unmapped.push(...shown);
}

function showWindows() {
  for (const id of unmapped.splice(0)) xdotool('windowmap', '--sync', id);
}

/** Safari makes no double click of two presses, so each goes in a command of its own, after a pause. */
async function pressOneByOne(path, { actions: sources }) {
  const mouse = sources.find(({ type }) => type === 'pointer');
  const second = mouse?.actions.flatMap(({ type }, index) => (type === 'pointerDown' ? index : []))[1];
  const part = (...range) => ({ actions: sources.map((each) => ({ ...each, actions: each.actions.slice(...range) })) });
  if (second === undefined) return forward('POST', path, { actions: sources });
  await forward('POST', path, part(0, second));
  await sleep(BETWEEN_PRESSES_MS);
  return pressOneByOne(path, part(second));
}

async function sendInput(command, path, body, state) {
  if (RIGHT_HAND_MODIFIERS.test(JSON.stringify(body)))
    return violation('right-hand modifier', failure(400, 'invalid argument', ''));
  const usesPointer = command.endsWith('/click') || body.actions?.some(({ type }) => type === 'pointer');
  if (usesPointer) record({ pointer: state });
  if (inputMode === 'dropped' || (usesPointer && state !== 'front')) return ok();
  const given = isMac && state === 'front' ? JSON.parse(JSON.stringify(body).replaceAll(META, CONTROL)) : body;
  return body.actions ? pressOneByOne(path, given) : forward('POST', path, body);
}

const sessionPathOf = (path) => /^\/session\/[^/]+/.exec(path)[0];
const showsDialog = async (path) => (await forward('GET', `${sessionPathOf(path)}/alert/text`)).status === 200;

async function topCookies(path) {
  const enter = (id) => forward('POST', `${sessionPathOf(path)}/frame`, { id });
  await enter(null);
  const answer = await forward('GET', path);
  for (const id of framePath) await enter(id);
  return answer;
}

async function runCommand(command, method, path, body) {
  if (command === 'POST /session') return newSession(body);
  if (!webkitPort) return failure(404, 'invalid session id', '');
  // A download raises a native prompt, which nobody answers.
  if (readdirSync(downloads).length > 0) return NEVER;
  if (command === 'POST /print') return violation('print', failure(404, 'unknown command', ''));
  if (command === 'POST /cookie') return addCookie(path, body);
  const state = currentState();
  if (state !== 'hidden') showWindows();
  else if (unmapped.length === 0) hideWindows();
  if (command.endsWith('/screenshot') && state === 'hidden') return violation('screenshot of a hidden window', NEVER);
  if (command.endsWith('/screenshot') && showsDisplay) return ok(await atRetinaRatio(pictureOfDisplay()));
  if (command === 'GET /cookie' && framePath.length > 0) return topCookies(path);
  if (/^POST \/(frame|window|url|refresh|back|forward)$/.test(command))
    framePath = command === 'POST /frame' && body.id !== null ? [...framePath, body.id] : [];
  if (command.startsWith('POST /execute/'))
    while (process.env.STAND_IN_STALL && (await showsDialog(path))) await sleep(50);
  if (command === 'POST /url') body.url = body.url.replace(/^(https?:\/\/)[^/?#]*@/, '$1');
  if (command.startsWith('POST /execute/'))
    body.script = `document.hasFocus = () => ${state === 'front'}; ${isMac ? AS_A_MAC : ''} ${body.script}`;

  const { status, value } = await (INPUT.test(command)
    ? sendInput(command, path, body, state)
    : forward(method, path, body));
  const listsOthers = command === 'GET /window/handles' && String(value) !== knownHandles;
  if (listsOthers) knownHandles = String(value);
  if (state === 'hidden' && (listsOthers || command === 'POST /window/new')) hideWindows();
  if (status !== 200) return { status, value: { ...value, error: SWAPPED[value.error] ?? value.error } };
  if (command.endsWith('/screenshot'))
    return ok(await atRetinaRatio(process.env.STAND_IN_SHOT ? await asWholePage(path, value) : value));
  if (!command.startsWith('GET /cookie')) return ok(value);
  const readBack = (cookie) => ({ sameSite: 'None', ...cookie });
  return ok(Array.isArray(value) ? value.map(readBack) : readBack(value));
}

async function answerTo({ method, url }, body) {
  const command = `${method} ${url.replace(/^\/session\/[^/]+\//, '/').replace(/^\/session\/.*/, '/session')}`;
  record({ command, asks: /\\"method\\":\\"(\w+)/.exec(body)?.[1] });
  if (method === 'GET' && body) return violation(`${command} with a body`, undefined);
  if (command === 'GET /status') return ok({ ready: true, message: '' });
  if (command === 'DELETE /session') return deleteSession(url);
  // The browser itself knows of a dialog, and no page is asked. Without one, this hangs like any second command.
  if (isBusy && command.includes('/alert/'))
    return (await showsDialog(url)) ? forward(method, url, body ? JSON.parse(body) : undefined) : NEVER;
  if (isBusy) return violation(`${command} overlaps another command`, NEVER);
  isBusy = true;
  return runCommand(command, method, url, body ? JSON.parse(body) : undefined).finally(() => {
    isBusy = false;
  });
}

const server = createServer(async (incoming, response) => {
  const answer = await text(incoming)
    .then((body) => answerTo(incoming, body))
    .catch((error) => failure(500, 'unknown error', error.message));
  if (!answer) return response.destroy();
  response
    .writeHead(answer.status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ value: answer.value }));
});

mkdirSync(downloads);
process.on('exit', () => {
  for (const { pid } of children) {
    try {
      process.kill(-pid, 'SIGTERM');
    } catch {
      // The daemon has ended it already.
    }
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
process.on('SIGTERM', () => process.exit());
// The daemon starts its driver with these ignored. Node alone undoes that.
for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => {});
server.on('error', () => {
  console.error('Unable to start the server: Address already in use');
  process.exit(1);
});
server.listen(Number(port), '127.0.0.1');
