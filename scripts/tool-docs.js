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
/** using.md and limits.md describe them. */
const SHARED = ['selector', 'from', 'to', 'max_chars', 'limit', 'offset', 'filename'];

function typeOf({ type, enum: values, items, properties }) {
  if (values) return values.join('|');
  if (items) return items.type === 'string' ? 'list' : `list of ${typeOf(items)}`;
  return properties ? `{${Object.keys(properties).join(',')}}` : type !== 'string' && type;
}

function boundsOf({ minimum, maximum, maxLength, maxItems }) {
  const written = (number) => number.toLocaleString('en');
  if (maxLength) return `≤${written(maxLength)}`;
  if (maxItems) return `≤${written(maxItems)}`;
  // zod gives every integer the bounds of a safe one.
  return maximum < Number.MAX_SAFE_INTEGER && `${written(minimum)}…${written(maximum)}`;
}

function section(tool) {
  // Agents get a shorter schema, without the bounds.
  const { properties, required = [] } = z.toJSONSchema(tool.schema, { io: 'input' });
  const described = Object.entries(properties).map(([name, schema]) => {
    const fallback = name === 'limit' ? tool.paging?.limit : schema.default;
    const notes = SHARED.includes(name) ? [] : [typeOf(schema), boundsOf(schema), schema.description].filter(Boolean);
    const written = `\`${name}${required.includes(name) ? '*' : ''}${fallback === undefined ? '' : `=${fallback}`}\``;
    return notes.length > 0 ? `${written} (${notes.join(', ')})` : written;
  });
  const traits = [tool.effect, tool.core && 'core', tool.permission && `needs \`${tool.permission}\``];
  return [
    `### ${tool.name}`,
    `${tool.description} (${traits.filter(Boolean).join(', ')})`,
    [described.length > 0 && `- ${described.join(', ')}`, `- Gives: ${tool.result}`].filter(Boolean).join('\n'),
  ];
}

const text = `${[
  '# Tools',
  'Each entry has the description that agents see, the arguments and the result. [Using the tools](using.md) explains what they share.',
  '`*` marks a required argument, and `=` a default. An argument is text unless it has a type, and `≤` bounds its length. `--tools core` offers only the tools marked core. `npm run docs` generates this page from `src/tools`.',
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
