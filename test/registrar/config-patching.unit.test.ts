import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { ConfigText } from '../../src/registrar/patch.ts';
import { runs } from '../support/properties.ts';

const SEEDED = runs(150);
const JSON_CLIENT = { table: 'mcpServers' };
const TOML_CLIENT = { table: 'mcp_servers', format: 'toml' } as const;
const http = (token: string) => ({ url: 'http://127.0.0.1:1/mcp', headers: { Authorization: `Bearer ${token}` } });
const STDIO = { command: '/a b/"node"\\', args: ['é', 'stdio'] };

/** With one of the format's line ends throughout, or with any of them on each line. */
const saved = (texts: fc.Arbitrary<string>, lineEnds: string[]) =>
  fc
    .tuple(
      texts,
      fc.constantFrom('', '\ufeff'),
      fc.array(fc.constantFrom(...lineEnds), { minLength: 1, maxLength: 12 }),
      fc.constantFrom('', '\n', '\n\n'),
    )
    .map(([text, mark, ends, ending]) => {
      let line = 0;
      return mark + (text + ending).replaceAll('\n', () => String(ends[line++ % ends.length]));
    });
const lineEndsIn = (text: string) => new Set(text.match(/\r\n|\r|\n/g));

function jsonFiles(withComments: boolean) {
  const spaces = ['', ' ', '\n', '\n\n', '\n  ', '\n\t'];
  const gap = fc.constantFrom(
    ...spaces,
    ...(withComments ? [' // a }, "note"\n  ', '/* , */', '/* gap */\n\n', '\n  /* two\n lines */\n  '] : []),
  );
  const object = (members: fc.Arbitrary<[string, string][]>) =>
    fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([pairs, stream, trailingComma]) => {
      const next = () => stream.next().value;
      const body = pairs.map(([key, value]) => `${next()}"${key}":${next()}${value}${next()}`).join(',');
      return `{${body}${withComments && trailingComma && body ? `,${next()}` : body ? '' : next()}}`;
    });
  const scalar = fc.constantFrom(
    '12345678901234567890123',
    '1.0e3',
    '"\\u00e9 é // no comment"',
    'null',
    '[1,\n2]',
    '{"mcp-browser": 1}',
  );
  const members = fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', '10', '2', 'x.y'), scalar), {
    selector: ([key]) => key,
    maxLength: 3,
  });
  const root = fc
    .tuple(members, fc.option(object(members)), fc.nat(3))
    .map(([others, servers, at]) =>
      servers ? [...others.slice(0, at), ['mcpServers', servers] as [string, string], ...others.slice(at)] : others,
    );
  return saved(object(root), ['\n', '\r\n', '\r']);
}

const tomlFiles = saved(
  fc
    .tuple(
      fc.subarray([
        '# note',
        'model = "o3" # why',
        '',
        'big = 9007199254740991',
        'text = """\n[mcp_servers.mcp-browser]\n"""',
        "\tpath = 'C:\\x'",
      ]),
      fc.constantFrom(
        ...[
          '',
          '[mcp_servers]',
          '[mcp_servers]\nother = { command = "x" }',
          '[mcp_servers."other"] # mine\ncommand = "x"\n\n[mcp_servers.other.env]\nA = "1"',
        ],
        ...[
          'mcp_servers.other.command = "x"',
          'mcp_servers = {}',
          'mcp_servers = { }',
          'mcp_servers = { other = { command = "x" } } # inline',
        ],
      ),
      fc.subarray(['', '[projects."/a b"]\ntrust = true', '[[hooks]]\nat = 1979-05-27', '# the end']),
    )
    .map((parts) => parts.flat().join('\n')),
  ['\n', '\r\n'],
);

test.each([
  ['JSON', JSON_CLIENT, jsonFiles(false), JSON.parse],
  ['JSONC', JSON_CLIENT, jsonFiles(true), parseJsonc],
  ['TOML', TOML_CLIENT, tomlFiles, parseToml],
])('%s: register, rotate, change the transport, unregister, and every byte is back', (_, client, files, parse) => {
  const roundTrip = (original: string) => {
    let text = original;
    for (const entry of [http('one'), http('two'), STDIO, http('three')]) {
      text = new ConfigText(client, text).with(entry);
      expect(parse(text.replace('\ufeff', ''))[client.table]['mcp-browser']).toEqual(entry);
      expect(new ConfigText(client, text).with(entry)).toBe(text);
      if (lineEndsIn(original).size === 1) expect(lineEndsIn(text)).toEqual(lineEndsIn(original));
    }
    expect(new ConfigText(client, text).without(new ConfigText(client, original).footprint)).toBe(original);
  };
  fc.assert(fc.property(files, roundTrip), SEEDED);
});

test.each([
  ['a = 1\r\nb = 2\n', '\r\n[mcp_servers.mcp-browser]\r\nurl = "u"\r\n', ''],
  ['a = 1\n', '\n[mcp_servers.mcp-browser]\nurl = "u"\r\n', '[later]\r\n'],
  ['a = 1\r\n', 'mcp_servers.mcp-browser.url = "u"\n', 'b = 2\n'],
])('TOML: the line in %j keeps its own end when %j goes', (before, entry, after) => {
  expect(new ConfigText(TOML_CLIENT, before + entry + after).without()).toBe(before + after);
});

test("JSONC: our line feed does not join the user's carriage return", () => {
  const text = '{\n"mcpServers": {/* none */\r\r\n}}';
  const config = new ConfigText(JSON_CLIENT, text);
  expect(new ConfigText(JSON_CLIENT, config.with(STDIO)).without(config.footprint)).toBe(text);
});

describe("the user's own additions to our entry stay", () => {
  test.each([
    [
      JSON_CLIENT,
      '{"mcpServers": {"mcp-browser": {\n\t"timeout": 1e3, // slow\n\t"url": "OLD",\n\t"headers": {"X": "1", "Authorization": "Bearer OLD"}}}}',
    ],
    [
      TOML_CLIENT,
      '[mcp_servers."mcp-browser"]\nurl = "OLD" # ours\ntimeout = 1_000\n\n[mcp_servers.mcp-browser.headers]\nX = "1"\nAuthorization = "Bearer OLD"\n',
    ],
    [TOML_CLIENT, '[mcp_servers]\nmcp-browser = { url = "OLD", timeout = 1, headers.Authorization = "Bearer OLD" }\n'],
    [
      TOML_CLIENT,
      'mcp_servers.mcp-browser.url = "OLD"\nmcp_servers.mcp-browser.timeout = 1\nmcp_servers.mcp-browser.headers.Authorization = "Bearer OLD"\n',
    ],
  ])('%j in %j', (client, text) => {
    const config = new ConfigText(client, text);
    expect(config.with(http('new'))).toBe(text.replace('Bearer OLD', 'Bearer new').replace('OLD', http('').url));
    const switched = new ConfigText(client, config.with(STDIO)).entry;
    expect(switched).toMatchObject({ ...STDIO, timeout: expect.any(Number) });
    expect(JSON.stringify(switched)).not.toContain('OLD');
    expect(config.without()).not.toContain('mcp-browser');
  });
});

test("a new entry takes the file's indentation, and leaves a comment with its line", () => {
  expect(new ConfigText(JSON_CLIENT, '{\n\t"theme": "dark" // mine\n}\n').with({ url: 'u' })).toBe(
    '{\n\t"theme": "dark", // mine\n\t"mcpServers": {\n\t\t"mcp-browser": {\n\t\t\t"url": "u"\n\t\t}\n\t}\n}\n',
  );
});

test('comments beside our entry in a multi-line inline table stay', () => {
  const text =
    'mcp_servers = {\n  a = { command = "a" }, # keep\n  mcp-browser = { url = "u" },\n  # about b\n  b = {},\n}\n';
  expect(new ConfigText(TOML_CLIENT, text).without()).toBe(text.replace('mcp-browser = { url = "u" },', ''));
});

test('a header in lower case is updated, and a key that the client would choke on stops the patch', () => {
  const lower = new ConfigText(
    JSON_CLIENT,
    '{"mcpServers":{"mcp-browser":{"headers":{"authorization":"Bearer old"}}}}',
  );
  expect(JSON.parse(lower.with(http('new'))).mcpServers['mcp-browser'].headers).toEqual({
    authorization: 'Bearer new',
  });
  const picky = new ConfigText(
    { ...TOML_CLIENT, refuses: { http: ['cwd'], stdio: [] } },
    '[mcp_servers.mcp-browser]\ncwd = "/"',
  );
  expect(() => picky.with(http('new'))).toThrow(/"cwd".*--stdio/);
});
