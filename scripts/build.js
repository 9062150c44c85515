// Bundles the daemon, and each program that runs elsewhere, into dist/.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const shared = { metafile: true, absWorkingDir: root, bundle: true, outdir: 'dist', logLevel: 'warning' };

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** What every start needs is bundled, since finding its files is slow. Each is pinned, so an audit sees the version that runs. */
const BUNDLED =
  `@exodus/bytes @modelcontextprotocol/sdk commander csv-stringify env-paths fastest-levenshtein fastify jsonc-parser
  mime-types otpauth p-queue pino safe-stable-stringify tldts which zod`.split(/\s+/);

/**
 * zod would bring its messages in fifty languages, which is half of its size; it loads English by another path.
 * Fastify would bring compilers for schemas that no route has, and a means of testing.
 */
const withoutUnused = {
  name: 'without-unused',
  setup(bundler) {
    const filter = /(zod.v4.locales|@fastify.(ajv|fast-json-stringify)-compiler|light-my-request).index\.js$/;
    bundler.onLoad({ filter }, () => ({ contents: 'export {};' }));
  },
};

rmSync(new URL('../dist', import.meta.url), { recursive: true, force: true });
const built = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      main: 'src/cli/main.ts',
      'markdown-worker': 'src/browser/content/markdown-worker.ts',
      'pdf-worker': 'src/browser/content/pdf-reading/worker.ts',
      'script-worker': 'src/tools/scripts/worker.ts',
      'schema-worker': 'src/browser/page-tools/schema-worker.ts',
    },
    platform: 'node',
    target: 'node20',
    format: 'esm',
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    // Bundled CommonJS packages ask for Node's own modules this way.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    mainFields: ['module', 'main'],
    splitting: true,
    // Less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [withoutUnused],
  }),
  build({
    ...shared,
    entryPoints: { quick: 'src/cli/quick.ts' },
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    minify: true,
  }),
  build({ ...shared, entryPoints: { page: 'src/page/index.ts' }, target: 'safari17', format: 'iife', minify: true }),
  build({
    ...shared,
    entryPoints: { window: 'src/window/index.ts', prompt: 'src/window/prompt.ts' },
    // The SpiderMonkey of gjs 1.72.
    target: 'firefox91',
    format: 'esm',
    external: ['gi://*', 'system'],
  }),
  build({
    ...shared,
    entryPoints: { dashboard: 'src/dashboard/main.tsx' },
    target: 'es2022',
    format: 'esm',
    minify: true,
  }),
]);

// esbuild escapes all but regular expressions, and one wide character makes every copy of the script twice as large.
const page = join(root, 'dist/page.js');
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(page, readFileSync(page, 'utf8').replace(/[\x80-\uffff]/g, escaped));

// Only this data of pdfjs-dist is shipped, with its licences: the whole package would add 70 MB to an install.
for (const folder of ['cmaps', 'standard_fonts'])
  cpSync(join(root, 'node_modules/pdfjs-dist', folder), join(root, 'dist/pdf-data', folder), { recursive: true });

const inputs = built.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const licences = [...bundled].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
  const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
  return `${name} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
});
writeFileSync(join(root, 'dist/THIRD-PARTY-LICENCES.txt'), licences.join('\n\n'));
