// Does whatever set-up is missing: npm packages, the build and, with --system, Debian's or Ubuntu's packages.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
/** Each entry lists the names that one package goes by, on older systems and newer. */
const TO_RUN = [
  ['webkit2gtk-driver', 'webkitgtk-webdriver'],
  ['xvfb'],
  ['fonts-dejavu-core'],
  ['gjs'],
  ['gir1.2-webkit2-4.1'],
  ['librsvg2-common'],
];
const TO_TEST = [
  ['python3'],
  ['systemd'],
  ['openssl'],
  ['poppler-utils'],
  ['xdotool'],
  ['chromium'],
  ['firefox-esr', 'firefox'],
  ['python3.11-doc', 'python3-doc'],
];
const TO_BENCH = [['chromium'], ['python3.11-doc', 'python3-doc']];
/** Set for the `prepare` script that this file's own `npm ci` would start. */
const NESTED = 'MCP_BROWSER_SETTING_UP';

function fail(message) {
  console.error(`mcp-browser: ${message}`);
  process.exit(1);
}

/** Output goes to stderr, since `npm pack` prints its own result on stdout. */
function run(command, args, env = {}) {
  const options = { cwd: root, stdio: ['inherit', 2, 2], env: { ...process.env, ...env } };
  return spawnSync(command, args, options).status === 0;
}

function output(command, args) {
  return spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } }).stdout ?? '';
}

/** Runs `make` unless the stamp shows that it has run for these very files. */
function unlessFresh(stamp, sources, make) {
  const hash = createHash('sha256');
  for (const source of sources) hash.update(source).update(readFileSync(join(root, source)));
  const digest = hash.digest('hex');
  const path = join(root, stamp);
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  make();
  writeFileSync(path, digest);
}

/** For `npm install --global <git URL>`, npm links its temporary clone into place, and then deletes it. */
function refuseDoomedInstall() {
  const installed = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/mcp-browser');
  if (/_cacache.tmp.git-clone/.test(root) && existsSync(installed) && realpathSync(installed) === realpathSync(root))
    fail('A global install from git needs one more flag: npm install --global --install-links <git URL>');
}

function installNpmPackages() {
  unlessFresh('node_modules/.setup-stamp', ['package-lock.json'], () => {
    // As the `prepare` script, this follows an install. But `npm install --global <git URL>` leaves that one out.
    if (process.env.npm_lifecycle_event === 'prepare' && existsSync(join(root, 'node_modules/esbuild'))) return;
    const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false', '--dry-run=false'];
    if (!run('npm', ['ci', ...flags, '--prefix', root], { [NESTED]: '1' }))
      fail('"npm ci" failed; see its message above.');
  });
}

function build() {
  const sources = readdirSync(join(root, 'src'), { recursive: true })
    .map((name) => join('src', name))
    .filter((path) => statSync(join(root, path)).isFile());
  unlessFresh('dist/.setup-stamp', [...sources.sort(), 'scripts/build.js', 'package-lock.json'], () => {
    if (!run(process.execPath, ['scripts/build.js'])) fail('The build failed; see its message above.');
  });
}

async function installSystemPackages(wanted) {
  if (process.platform !== 'linux' || !existsSync('/usr/bin/apt-get')) return;
  const isInstalled = (name) => /^Status: .* ok installed$/m.test(output('dpkg-query', ['--status', name]));
  const missing = wanted.filter((names) => !names.some(isInstalled));
  if (missing.length === 0) return;

  const isRoot = process.getuid() === 0;
  const isOffered = (name) => /Candidate: \d/.test(output('apt-cache', ['policy', name]));
  const install = () => [
    'install',
    '-y',
    '--no-install-recommends',
    ...missing.map((names) => names.findLast(isOffered) ?? names[0]),
  ];
  const shown = isRoot ? 'apt-get' : 'sudo apt-get';
  console.error(`mcp-browser needs system packages:\n  ${shown} update && ${shown} ${install().join(' ')}`);
  if (!isRoot && !process.env.CI && !(await agrees())) {
    console.error('Going on without them. The browser will not open until that command has run.');
    return;
  }
  const [command, ...prefix] = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  // One broken source fails the update, and the install may work all the same.
  run(command, [...prefix, 'update']);
  if (!run(command, [...prefix, '-o', 'DPkg::Lock::Timeout=120', ...install()]))
    fail('apt-get failed; see its message above.');
}

async function agrees() {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Run it now? [Y/n] ').catch(() => 'n');
  terminal.close();
  return /^(y|yes|)$/i.test(answer.trim());
}

if (!process.env[NESTED]) {
  refuseDoomedInstall();
  installNpmPackages();
  build();
  if (process.argv.includes('--system'))
    await installSystemPackages([
      ...TO_RUN,
      ...(process.argv.includes('--tests') ? TO_TEST : []),
      ...(process.argv.includes('--bench') ? TO_BENCH : []),
    ]);
}
