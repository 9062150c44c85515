// Bundles the daemon, and each program that runs elsewhere, into dist/.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const shared = { absWorkingDir: root, bundle: true, outdir: 'dist', logLevel: 'warning' };

rmSync(new URL('../dist', import.meta.url), { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: {
      main: 'src/cli/main.ts',
      'markdown-worker': 'src/safari/markdown-worker.ts',
      'schema-worker': 'src/safari/page-tools/schema-worker.ts',
    },
    platform: 'node',
    target: 'node20',
    format: 'esm',
    packages: 'external',
    splitting: true,
  }),
  build({
    ...shared,
    entryPoints: { page: 'src/page/index.ts' },
    target: 'safari17',
    format: 'iife',
    minify: true,
  }),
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
