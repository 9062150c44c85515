/** The page that every probe uses, and the line to it. The line passes by the driver and the page script. */
import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';

const ANSWER_WAIT_MS = 10_000;
export const PAGE_HEIGHT = 4000;
/** Any point this near the top is on the button. */
export const BUTTON_Y = 40;

export const PAGE_HTML = `<!doctype html>
<meta name="viewport" content="width=device-width">
<title>mcp-browser is testing this browser</title>
<body style="margin: 0; height: ${PAGE_HEIGHT}px">
<button id="button" style="display: block; width: 100%; height: ${2 * BUTTON_Y}px">Please leave the mouse and keys alone</button>
<input id="field" autocomplete="off"> <input id="file" type="file">
<script>
  const heard = [];
  for (const type of ['click', 'dblclick']) addEventListener(type, (event) => event.isTrusted && heard.push(type));
  const line = new EventSource('line');
  line.onmessage = ({ data }) => {
    const { id, script } = JSON.parse(data);
    let outcome;
    try {
      outcome = { value: (0, eval)(script) };
    } catch (error) {
      outcome = { thrown: String(error) };
    }
    fetch('answer', { method: 'POST', body: JSON.stringify({ id, ...outcome }) });
  };
  addEventListener('pagehide', () => line.close());
</script>`;

export interface Answer {
  id: number;
  value?: unknown;
  thrown?: string;
}

export class ProbePage {
  /** The page's own end of the line, once it has loaded. */
  line: ServerResponse | undefined;
  /** Each request for the page or a file beside it, by that file's name. */
  readonly requests: { name: string; cookie: string; authorization: string | undefined }[] = [];
  private readonly answers = new EventEmitter();
  private lastId = 0;

  /** `url` ends in a slash. */
  constructor(
    readonly url: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Runs a script as the page's own, and gives the value of its last statement. */
  async run<Value>(script: string): Promise<Value> {
    const id = ++this.lastId;
    this.line?.write(`data: ${JSON.stringify({ id, script })}\n\n`);
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), ANSWER_WAIT_MS);
    const [{ value, thrown }] = await once(this.answers, String(id), {
      signal: AbortSignal.any([this.signal, late.signal]),
    })
      .catch(() => Promise.reject(new Error('the page did not answer')))
      .finally(() => clearTimeout(timer));
    if (thrown) throw new Error(`the page threw ${thrown}`);
    return value;
  }

  takeIn(answer: Answer): void {
    this.answers.emit(String(Number(answer.id)), answer);
  }
}
