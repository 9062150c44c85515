// Writes docs/tools.md from the tool definitions. With --check, fails if the file is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const bundle = `${root}node_modules/.cache/tool-docs.mjs`;
await build({
  stdin: { contents: "export * from './catalog.ts'; export * from './listing.ts';", resolveDir: `${root}src/tools` },
  outfile: bundle,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
});
const { FAMILIES, inputSchemaOf } = await import(bundle);

function typeOf({ type, enum: values, items, properties }) {
  if (values) return values.map((value) => `\`${value}\``).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  return properties ? `\`{${Object.keys(properties).join(', ')}}\`` : type;
}

function section(tool) {
  const { properties, required = [] } = inputSchemaOf(tool);
  const rows = Object.entries(properties).map(([name, schema]) => {
    const fallback = name === 'limit' ? tool.paging?.limit : schema.default;
    const notes = [
      required.includes(name) && 'required',
      fallback !== undefined && `default ${fallback}`,
      schema.description,
    ];
    return `| \`${name}\` | ${typeOf(schema)} | ${notes.filter(Boolean).join('; ')} |`;
  });
  const traits = [tool.effect, tool.core && 'core', tool.permission && `needs the \`${tool.permission}\` permission`];
  const table = rows.length > 0 ? [['| Argument | Type | Notes |', '|---|---|---|', ...rows].join('\n')] : [];
  return [
    `### ${tool.name}`,
    `${tool.description} (${traits.filter(Boolean).join(', ')})`,
    ...table,
    `Result: ${tool.result}`,
  ];
}

const text = `${[
  '# Tools',
  'Generated from the definitions in `src/tools` by `npm run docs`. [Using the tools](using.md) has the rules that they share: tabs, selectors, waiting, long results and errors. `--tools core` offers only those marked core.',
  ...Object.entries(FAMILIES).flatMap(([family, tools]) => [`## ${family}`, ...tools.flatMap(section)]),
].join('\n\n')}\n`;

const path = `${root}docs/tools.md`;
if (!process.argv.includes('--check')) writeFileSync(path, text);
else if (readFileSync(path, 'utf8') !== text) {
  console.error('docs/tools.md is stale. Run: npm run docs');
  process.exitCode = 1;
}
