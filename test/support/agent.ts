import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';

type Args = Record<string, unknown>;

/** A real MCP client, with shorthands for what tests ask of it. */
export class Agent {
  private constructor(
    readonly client: Client,
    readonly transport: StreamableHTTPClientTransport,
  ) {}

  static async connect(url: string, token: string, name: string, capabilities = {}): Promise<Agent> {
    const client = new Client({ name, version: '1' }, { capabilities });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
    await client.connect(transport);
    return new Agent(client, transport);
  }

  async result(name: string, args: Args = {}) {
    const { content, isError = false } = (await this.client.callTool({ name, arguments: args })) as CallToolResult;
    const [text = '', ...notes] = content.flatMap((block) => (block.type === 'text' ? block.text : []));
    const image = content.find((block) => block.type === 'image');
    const png = image && Buffer.from(image.data, 'base64');
    return { isError, text, notes: notes.join('\n'), image: png };
  }

  /** The first text block. Throws if the call fails. */
  async call(name: string, args: Args = {}): Promise<string> {
    const { isError, text } = await this.result(name, args);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  /** The error's text. Throws if the call succeeds. */
  async error(name: string, args: Args = {}): Promise<string> {
    const { isError, text } = await this.result(name, args);
    if (!isError) throw new Error(`${name} should have failed, and answered: ${text}`);
    return text;
  }

  async json(name: string, args: Args = {}) {
    return JSON.parse(await this.call(name, args));
  }

  /** The value of an expression in the page. */
  async evaluate(expression: string) {
    return (await this.json('eval_js', { script: `[await (${expression})]` }))[0];
  }

  outline(args: Args = {}): Promise<string> {
    return this.call('accessibility_tree', { max_chars: 1_000_000, ...args });
  }

  /** The ref of the control that the outline writes as `label`, such as `button "Pay"`. */
  async ref(label: string): Promise<string> {
    const outline = await this.outline();
    const ref = outline.includes(`${label} [`) && /^e\d+/.exec(outline.split(`${label} [`)[1] ?? '')?.[0];
    if (!ref) throw new Error(`The outline has no ${label}:\n${outline}`);
    return ref;
  }
}
