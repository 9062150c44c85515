/** The small apps in test/apps, built on real frameworks. Each gives its own state through `state()`. */
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Site } from './site.ts';

export const APPS = ['react', 'vue', 'lit', 'masks', 'prosemirror', 'lexical', 'quill', 'codemirror'];

/** Each app is bundled once for a file of tests, since the largest take seconds. */
const bundles = new Map();

/** Bundles a file of test/apps, serves its script, and returns the script's URL and the styles. */
export async function serveBundle(site: Site, app: string, prelude = ''): Promise<{ script: string; styles: string }> {
  const options = {
    entryPoints: [fileURLToPath(new URL(`../apps/${app}.js`, import.meta.url))],
    bundle: true,
    write: false,
    outdir: 'unwritten',
    define: { 'process.env.NODE_ENV': '"production"', global: 'window' },
    loader: Object.fromEntries(['.ttf', '.woff', '.woff2', '.png', '.gif'].map((ending) => [ending, 'dataurl'])),
  };
  if (!bundles.has(app)) bundles.set(app, build(options));
  const { outputFiles } = await bundles.get(app);
  const textOf = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  const script = site.file(`/${app}.js`, prelude + textOf('.js'), { 'content-type': 'text/javascript; charset=utf-8' });
  return { script, styles: textOf('.css') };
}

/** Bundles the app, serves it and returns the URL of its page. */
export async function serveApp(site: Site, app: string): Promise<string> {
  const { script, styles } = await serveBundle(site, app);
  const html = `<title>${app}</title><style>${styles}</style><div id=app></div><script src=${script}></script>`;
  return site.page(html, `/${app}`);
}
