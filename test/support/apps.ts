/** The small apps in test/apps, built on real frameworks. Each gives its own state through `state()`. */
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Site } from './site.ts';

export const EDITORS = ['prosemirror', 'lexical', 'quill', 'codemirror'] as const;
export const APPS = ['react', 'vue', 'lit', 'masks', ...EDITORS] as const;
export type App = (typeof APPS)[number];

/** Bundles a file of test/apps, serves its script, and returns the script's URL and the styles. */
export async function serveBundle(site: Site, app: string): Promise<{ script: string; styles: string }> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`../apps/${app}.js`, import.meta.url))],
    bundle: true,
    write: false,
    outdir: 'unwritten',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  const textOf = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  const script = site.file(`/${app}.js`, textOf('.js'), { 'content-type': 'text/javascript; charset=utf-8' });
  return { script, styles: textOf('.css') };
}

/** Bundles the app, serves it and returns the URL of its page. */
export async function serveApp(site: Site, app: App): Promise<string> {
  const { script, styles } = await serveBundle(site, app);
  const html = `<title>${app}</title><style>${styles}</style><div id=app></div><script src=${script}></script>`;
  return site.page(html, `/${app}`);
}
