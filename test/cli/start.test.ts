import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const START = ['start', '--lazy', '--port', '0'];

/** One line on standard error, and so no stack. */
const refusal = (code: number, pattern: RegExp) => ({
  code,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^mcp-browser: .*${pattern.source}.*\n$`)),
});

test('a taken port is named, and the failed start rotates no token', async () => {
  const home = scratchHome();
  const { port } = new URL((await scratchSite()).origin);
  const token = await home.run(['token']);
  expect(await home.run(['start', '--port', port, '--rotate-token'])).toEqual(refusal(1, /already in use.*--port/));
  expect(await home.run(['token'])).toEqual(token);
});

test('a second daemon is refused, but the record of a killed one is no obstacle', async () => {
  const home = scratchHome();
  const first = await home.start(['--lazy']);
  expect(await home.run(START)).toEqual(refusal(1, /already running.*mcp-browser stop/));
  expect((await home.run(['status'])).stdout).toContain(first.url);
  await first.program.stop('SIGKILL');
  expect(await home.run(['status'])).toMatchObject({ code: 1, stdout: expect.stringContaining('not running') });
  const second = await home.start(['--lazy']);
  expect((await home.run(['status'])).stdout).toContain(second.url);
});

test.for([
  ['{\n  "port": 1\n  "lazy": true\n}', /settings.json is not valid JSON \(line 3, column 3: comma expected/],
  ['{"prot": 1}', /"prot" is unknown/],
  ['{"permissions": {"eval": "never"}}', /"permissions.eval" must be one of allow, ask, deny/],
  ['{"version": 2}', /newer mcp-browser/],
  ['[]', /one JSON object/],
] as const)('the settings %j are refused in one sentence', async ([text, pattern]) => {
  const home = scratchHome();
  home.writeSettings(text);
  expect(await home.run(START)).toEqual(refusal(1, pattern));
});

test('a state folder that cannot be used is named', async () => {
  const home = scratchHome();
  writeFileSync(home.state, '');
  expect(await home.run(START)).toEqual(refusal(1, /state.*MCP_BROWSER_HOME/));
});

test.for([
  ['start --port http', /--port must be a whole number/],
  ['start --engine chrome', /--engine must be one of/],
  ['start --allow everything', /--allow must be one of/],
  ['start --nonsense', /unknown option/],
  ['nonsense', /unknown command/],
  ['call', /missing required argument/],
] as const)('`%s` is wrong usage', async ([line, pattern]) => {
  expect(await scratchHome().run(line.split(' '))).toMatchObject({ code: 2, stderr: expect.stringMatching(pattern) });
});

test('a flag beats a variable, which beats the file', async () => {
  const home = scratchHome();
  home.writeSettings({ tools: 'all', lazy: true });
  const { port } = new URL((await scratchSite()).origin);
  // The variable's port is taken, so only the flag's can work.
  const agent = await (await home.start([], { MCP_BROWSER_PORT: port, MCP_BROWSER_TOOLS: 'core' })).connect();
  const names = (await agent.client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain('navigate');
  expect(names).not.toContain('forward');
});
