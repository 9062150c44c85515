import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { scratchHome } from '../support/scratch.ts';

test.each([
  ['all', 5500],
  ['core', 2500],
])('the list of %s tools is flat, and stays within %d tokens', async (set, budget) => {
  const agent = await (await scratchHome().start(['--lazy', '--tools', set])).connect();
  const list = await agent.client.listTools();
  const tokens = countTokens(JSON.stringify(list));
  console.log(`--tools ${set}: ${list.tools.length} tools, ${tokens} tokens`);
  expect(tokens).toBeLessThanOrEqual(budget);
  expect(JSON.stringify(list)).not.toMatch(/anyOf|oneOf|allOf|nextCursor/);
  expect(list.tools.some(({ name }) => name === 'drag')).toBe(set === 'all');
  expect(Buffer.byteLength(agent.client.getInstructions() ?? '')).toBeLessThan(2000);
  expect(await agent.error('fly')).toMatch(/^invalid_argument: There is no tool "fly"/);
});

test('an argument that takes any keys says so, and no other object does', async () => {
  const { tools } = await (await (await scratchHome().start(['--lazy'])).connect()).client.listTools();
  const schemaOf = (tool: string) => tools.find(({ name }) => name === tool)?.inputSchema;
  const anyKeys = { type: 'object', additionalProperties: true };
  expect(schemaOf('call_page_tool')).toMatchObject({ properties: { input: anyKeys } });
  expect(schemaOf('batch')).toMatchObject({ properties: { steps: { items: { properties: { arguments: anyKeys } } } } });
  expect(JSON.stringify(schemaOf('current_url'))).not.toContain('additionalProperties');
});

test('each schema is one that Gemini and OpenAI take', async () => {
  const { tools } = await (await (await scratchHome().start(['--lazy'])).connect()).client.listTools();
  const KEYWORDS = /^(type|description|enum|default|items|properties|required|additionalProperties)$/;
  const check = (schema, name) => {
    expect(
      Object.keys(schema).filter((key) => !KEYWORDS.test(key)),
      name,
    ).toEqual([]);
    expect(schema.type, name).toMatch(/^(string|integer|number|boolean|array|object)$/);
    if (schema.type === 'array') check(schema.items, name);
    if (schema.type === 'object' && !schema.additionalProperties)
      expect(Object.keys(schema.properties), name).not.toEqual([]);
    for (const each of Object.values(schema.properties ?? {})) check(each, name);
  };
  for (const { name, inputSchema } of tools) check(inputSchema, name);
});
