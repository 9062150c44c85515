// Writes docs/tools.md and browser.d.ts from the tool definitions. With --check, fails if one is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { z } from 'zod';

const root = fileURLToPath(new URL('..', import.meta.url));
const bundle = `${root}node_modules/.cache/tool-docs.mjs`;
await build({
  entryPoints: [`${root}src/tools/catalog/catalog.ts`],
  outfile: bundle,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
});
const { FAMILIES } = await import(bundle);
/** Their bounds stand in limits.md. */
const SHARED = ['selector', 'from', 'to', 'max_chars', 'limit', 'filename'];

function typeOf({ type, enum: values, items, properties }) {
  if (values) return values.map((value) => `\`${value}\``).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  return properties ? `\`{${Object.keys(properties).join(', ')}}\`` : type;
}

function boundsOf({ minimum, maximum, maxLength, maxItems }) {
  const written = (number) => number.toLocaleString('en');
  if (maxLength) return `at most ${written(maxLength)} characters`;
  if (maxItems) return `at most ${written(maxItems)}`;
  // zod gives every integer the bounds of a safe one.
  return maximum < Number.MAX_SAFE_INTEGER && `${written(minimum)} to ${written(maximum)}`;
}

function section(tool) {
  // Agents get a shorter schema, without the bounds.
  const { properties, required = [] } = z.toJSONSchema(tool.schema, { io: 'input' });
  const rows = Object.entries(properties).map(([name, schema]) => {
    const fallback = name === 'limit' ? tool.paging?.limit : schema.default;
    const notes = [
      required.includes(name) && 'required',
      fallback !== undefined && `default ${fallback}`,
      !SHARED.includes(name) && boundsOf(schema),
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
  'This page lists every tool with its arguments and its result. [Using the tools](using.md) explains what they share: the `tab` and `selector` arguments, evidence, long results and errors.',
  'Each entry begins with the description that agents see. The words in parentheses say whether the tool only reads or also acts, and mark the core tools, which are the only ones that `--tools core` offers.',
  '`npm run docs` generates this page from the definitions in `src/tools`, so make changes there.',
  ...Object.entries(FAMILIES).flatMap(([family, tools]) => [`## ${family}`, ...tools.flatMap(section)]),
].join('\n\n')}\n`;

function typeScriptOf({ type, enum: values, items, properties, required = [] }) {
  if (values) return values.map((value) => `'${value}'`).join(' | ');
  if (items) return `Array<${typeScriptOf(items)}>`;
  if (!properties) return { integer: 'number', object: 'Record<string, unknown>' }[type] ?? type;
  const members = Object.entries(properties).map(
    ([name, schema]) => `${name}${required.includes(name) ? '' : '?'}: ${typeScriptOf(schema)}`,
  );
  return `{ ${members.join('; ')} }`;
}

function method(tool) {
  const schema = z.toJSONSchema(tool.schema, { io: 'input' });
  return `  /** ${tool.description} */\n  ${tool.name}(args${schema.required ? '' : '?'}: ${typeScriptOf(schema)}): Promise<BrowserAnswer>;`;
}

const declarations = `// What a script for run_script sees. "npm run docs" generates this file from the tools' schemas.

interface BrowserAnswer {
  readonly text: string;
  /** The JSON of a tool that answers in JSON. */
  readonly data: any;
}

/** What a step throws if it fails, falls short or is not verified. */
interface BrowserError extends Error {
  code: string;
  verdict?: 'short' | 'unverified';
  step: number;
}

interface Browser {
${Object.values(FAMILIES)
  .flat()
  .filter(({ kind }) => kind !== 'pipeline')
  .map(method)
  .join('\n')}
}

declare const browser: Browser;
declare const args: Record<string, any>;
`;

for (const [name, content] of Object.entries({ 'docs/tools.md': text, 'browser.d.ts': declarations })) {
  if (!process.argv.includes('--check')) writeFileSync(root + name, content);
  else if (readFileSync(root + name, 'utf8') !== content) {
    console.error(`${name} is stale. Run: npm run docs`);
    process.exitCode = 1;
  }
}
