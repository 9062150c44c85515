/** Takes an XMLHttpRequest through the states and events of a real exchange, and sends nothing. */
import { setOwnTimeout } from '../clock.ts';
import type { MockAnswer } from './mock-rules.ts';

const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = XMLHttpRequest;

const exchanges = new WeakMap<XMLHttpRequest, MockedExchange>();

/** Call when the object is opened again, which makes it an ordinary one. Says whether it was mocked. */
export function forgetMock(xhr: XMLHttpRequest): boolean {
  exchanges.get(xhr)?.withdraw();
  return exchanges.delete(xhr);
}

export function sendMocked(
  xhr: XMLHttpRequest,
  answer: MockAnswer,
  request: { body: unknown; isAsync: boolean },
): void {
  const exchange = new MockedExchange(xhr, answer, request.body);
  exchanges.set(xhr, exchange);
  if (request.isAsync) exchange.start();
  else exchange.finishAtOnce();
}

class MockedExchange {
  private state: number = OPENED;
  private hasFailed = false;
  private isWithdrawn = false;
  private isUploading: boolean;
  private response: unknown;
  private readonly uploadBytes: number;
  private readonly bytes: Uint8Array<ArrayBuffer>;
  private readonly ownMembers: string[];

  constructor(
    private readonly xhr: XMLHttpRequest,
    private readonly answer: MockAnswer,
    body: unknown,
  ) {
    this.bytes = new TextEncoder().encode(answer.body);
    this.isUploading = body !== undefined && body !== null;
    const parts = body instanceof FormData ? [...body.values()] : [body as BlobPart];
    this.uploadBytes = this.isUploading ? new Blob(parts).size : 0;
    const members = this.members();
    this.ownMembers = Object.keys(members);
    for (const [name, get] of Object.entries(members)) Object.defineProperty(xhr, name, { get, configurable: true });
  }

  start(): void {
    const { xhr, answer } = this;
    this.fire(xhr, 'loadstart');
    if (this.isUploading && this.isUnderWay) this.fire(xhr.upload, 'loadstart', 0, this.uploadBytes);
    if (xhr.timeout > 0 && xhr.timeout <= answer.delayMs) setOwnTimeout(() => this.fail('timeout'), xhr.timeout);
    else setOwnTimeout(() => (answer.fails ? this.fail('error') : this.succeed()), answer.delayMs);
  }

  finishAtOnce(): void {
    this.hasFailed = this.answer.fails;
    if (!this.hasFailed) this.finish();
    this.state = DONE;
    if (this.hasFailed) throw new DOMException('A network error occurred.', 'NetworkError');
  }

  withdraw(): void {
    this.isWithdrawn = true;
    for (const name of this.ownMembers) Reflect.deleteProperty(this.xhr, name);
  }

  private get isUnderWay(): boolean {
    return !this.isWithdrawn && !this.hasFailed && this.state !== DONE;
  }

  private get hasHeaders(): boolean {
    return this.state >= HEADERS_RECEIVED && !this.hasFailed;
  }

  private members(): Record<string, () => unknown> {
    const { xhr, answer } = this;
    const text = () => (this.hasHeaders && this.state >= LOADING ? answer.body : '');
    const isText = () => /^(text|)$/.test(xhr.responseType);
    const whole = () => {
      if (this.state === DONE && !this.hasFailed) this.response ??= this.decode();
      return this.response ?? null;
    };
    const headers = () => new Headers(this.hasHeaders ? answer.headers : {});
    // For a type that has no such member, the browser's own getter throws the right error.
    const native = (name: string) => Reflect.get(XMLHttpRequest.prototype, name, xhr);
    return {
      readyState: () => this.state,
      status: () => (this.hasHeaders ? answer.status : 0),
      statusText: () => (this.hasHeaders ? answer.statusText : ''),
      responseURL: () => (this.hasHeaders ? answer.url : ''),
      responseText: () => (isText() ? text() : native('responseText')),
      responseXML: () => (/^(document|)$/.test(xhr.responseType) ? whole() : native('responseXML')),
      response: () => (isText() ? text() : whole()),
      getResponseHeader: () => (name: string) =>
        [...headers()].find(([key]) => key === String(name).toLowerCase())?.[1] ?? null,
      getAllResponseHeaders: () => () => [...headers()].map(([name, value]) => `${name}: ${value}\r\n`).join(''),
      abort: () => () => this.abort(),
    };
  }

  private decode(): unknown {
    const { responseType } = this.xhr;
    const { body, headers } = this.answer;
    const type = headers['content-type'] ?? '';
    if (responseType === 'arraybuffer') return this.bytes.buffer;
    if (responseType === 'blob') return new Blob([this.bytes], { type: type.split(';', 1)[0] ?? '' });
    try {
      if (responseType === 'json') return JSON.parse(body);
      if (responseType === 'document' && /text\/html/.test(type))
        return new DOMParser().parseFromString(body, 'text/html');
      return /xml/.test(type) ? new DOMParser().parseFromString(body, 'application/xml') : null;
    } catch {
      return null;
    }
  }

  /** Any handler may abort the request, or open the object again. */
  private succeed(): void {
    const { xhr, bytes, uploadBytes } = this;
    const uploadEvents = this.isUploading && this.isUnderWay ? ['progress', 'load', 'loadend'] : [];
    this.isUploading = false;
    for (const type of uploadEvents) this.fire(xhr.upload, type, uploadBytes, uploadBytes);
    if (this.isUnderWay) this.enter(HEADERS_RECEIVED);
    if (this.isUnderWay && bytes.length > 0) this.enter(LOADING);
    if (this.isUnderWay) this.fire(xhr, 'progress', bytes.length, bytes.length);
    if (this.isUnderWay) this.finish();
  }

  private finish(): void {
    this.enter(DONE);
    for (const type of ['load', 'loadend']) this.fire(this.xhr, type, this.bytes.length, this.bytes.length);
  }

  private fail(type: 'error' | 'timeout' | 'abort'): void {
    if (!this.isUnderWay) return;
    this.hasFailed = true;
    this.enter(DONE);
    for (const target of [...(this.isUploading ? [this.xhr.upload] : []), this.xhr])
      for (const each of [type, 'loadend']) this.fire(target, each);
  }

  private abort(): void {
    this.fail('abort');
    this.hasFailed = true;
    this.state = UNSENT;
  }

  private enter(state: number): void {
    this.state = state;
    this.xhr.dispatchEvent(new Event('readystatechange'));
  }

  private fire(target: EventTarget, type: string, loaded = 0, total = 0): void {
    target.dispatchEvent(new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 }));
  }
}
