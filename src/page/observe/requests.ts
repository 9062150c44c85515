/** Follows fetch, XHR, beacons and WebSockets. The page gets the very objects, errors and streams that it would have. */

import { errorText, formatValue } from '../json.ts';
import { listen, wrapMethod } from '../natives.ts';
import { mockedFetch } from '../overrides/mock-fetch.ts';
import { takeMockAnswer } from '../overrides/mock-rules.ts';
import { forgetMock, sendMocked } from '../overrides/mock-xhr.ts';
import { startWork, type Work } from './activity.ts';
import { LoggedRequest, MAX_BODY_CHARS, shownBody, shownHeaders, startOfBody, withImpliedType } from './network-log.ts';
import { beginTransfer } from './quiet-times.ts';
import { trackSockets } from './sockets.ts';

const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const;
const TEXT_TYPE = /^text\/(?!event-stream)|json|xml|urlencoded/;
const MAX_QUESTION_CHARS = 2000;
const readText = Response.prototype.text;
let unreadBodies = 0;

/** `question` is what was asked: the address, and the body where that is known. */
function startTransfer(method: string, url: string, question: string): Work {
  const work = startWork(`${method} ${url.split('?', 1)[0]}`, `${method} ${url}`, { request: `${method} ${question}` });
  const transfer = beginTransfer();
  return {
    resume: work.resume,
    end() {
      transfer.end();
      work.end();
    },
  };
}

/** Each body that can't be read counts as another. */
function questionOf(url: string, body: unknown): string {
  const isText = typeof body === 'string' || body instanceof URLSearchParams;
  const content = isText ? String(body) : body ? `#${++unreadBodies}` : '';
  return `${url} ${content.length} ${content.slice(0, MAX_QUESTION_CHARS)}`;
}

/** A derived promise, so that a rejection which the page ignores is still reported as unhandled. */
function follow<Value>(
  promise: Promise<Value>,
  work: Work,
  request: LoggedRequest | undefined,
  then: (value: Value) => void,
) {
  const settle = (note: () => void) => {
    work.end();
    work.resume();
    ignoringErrors(note);
  };
  return promise.then(
    (value) => {
      settle(() => then(value));
      return value;
    },
    (error) => {
      settle(() => request?.finish({ error: errorText(error) }));
      throw error;
    },
  );
}

/** The page may pass any value, and a request that can't be logged must still be sent. */
function ignoringErrors<Result>(note: () => Result): Result | undefined {
  try {
    return note();
  } catch {
    return undefined;
  }
}

function trackFetch(): void {
  const requests = new WeakMap<Response, LoggedRequest>();
  const questions = new WeakMap<Response, string>();
  wrapMethod(window, 'fetch', (proceed, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const given = input instanceof Request ? input : undefined;
    const method = ignoringErrors(() => String(init?.method ?? given?.method ?? 'GET').toUpperCase()) ?? '';
    const mock = ignoringErrors(() => takeMockAnswer(method, given?.url ?? String(input)));
    // Sending uses its body up.
    const copy =
      given && !/^(GET|HEAD)$/.test(method) && init?.body === undefined
        ? ignoringErrors(() => given.clone())
        : undefined;
    const answer = mock ? mockedFetch(mock, [input, init]) : proceed(...args);
    const followed = ignoringErrors(() => {
      const request = new LoggedRequest('fetch', method, given?.url ?? String(input), mock && { mocked: true });
      const hasUnreadBody = given && !/^(GET|HEAD)$/.test(method);
      ignoringErrors(() => {
        const requestHeaders = withImpliedType(shownHeaders(new Headers(init?.headers ?? given?.headers)), init?.body);
        request.update({ requestHeaders });
        const isMultipart = /multipart/.test(requestHeaders['content-type'] ?? '');
        if (copy)
          (isMultipart ? copy.formData() : startOfBody(copy)).then(
            (body) => request.noteBody(body),
            () => {},
          );
        else request.noteBody(init?.body);
      });
      const question = questionOf(request.url, init?.body ?? hasUnreadBody);
      return follow(answer, startTransfer(method, request.url, question), request, (response) => {
        const { status, headers } = response;
        questions.set(response, question);
        requests.set(response, request);
        request.finish({ ...(status > 0 && { status }), responseHeaders: shownHeaders(headers) });
        // A copy would keep a stream open after the page has cancelled it, so only short bodies are copied.
        const isShort = Number(headers.get('content-length') ?? Number.NaN) <= MAX_BODY_CHARS;
        if (!isShort || !TEXT_TYPE.test(headers.get('content-type') ?? '')) return;
        requests.delete(response);
        readText.call(response.clone()).then(
          (text) => request.update({ responseBody: shownBody(text) }),
          () => {},
        );
      });
    });
    return followed ?? answer;
  });
  for (const reader of BODY_READERS) {
    wrapMethod(Response.prototype, reader, (proceed, args, response) =>
      follow(
        proceed(...args),
        startTransfer('reading', response.url, questions.get(response) ?? response.url),
        undefined,
        (body) => {
          if (reader !== 'text' && reader !== 'json') return;
          requests.get(response)?.update({ responseBody: shownBody(formatValue(body, MAX_BODY_CHARS + 1)) });
        },
      ),
    );
  }
}

function trackXhr(): void {
  const opened = new WeakMap<
    XMLHttpRequest,
    { method: string; url: string; headers: [string, string][]; isAsync: boolean }
  >();
  wrapMethod(XMLHttpRequest.prototype, 'open', (proceed, args, xhr) => {
    const wasMocked = forgetMock(xhr);
    proceed(...args);
    const isAsync = args.length < 3 || Boolean(args[2]);
    opened.set(xhr, { method: String(args[0]).toUpperCase(), url: String(args[1]), headers: [], isAsync });
    // To the browser it has been open all along.
    if (wasMocked) xhr.dispatchEvent(new Event('readystatechange'));
  });
  wrapMethod(XMLHttpRequest.prototype, 'setRequestHeader', (proceed, args, xhr) => {
    proceed(...args);
    opened.get(xhr)?.headers.push([String(args[0]).toLowerCase(), String(args[1])]);
  });
  wrapMethod(XMLHttpRequest.prototype, 'send', (proceed, args, xhr) => {
    const { method, url, headers, isAsync = true } = opened.get(xhr) ?? {};
    opened.delete(xhr);
    if (!method || url === undefined || !headers) return proceed(...args);

    const mock = takeMockAnswer(method, url);
    const request = new LoggedRequest('xhr', method, url, {
      ...(mock && { mocked: true }),
      requestHeaders: withImpliedType(shownHeaders(headers), args[0]),
    });
    ignoringErrors(() => request.noteBody(args[0]));
    const work = startTransfer(method, request.url, questionOf(request.url, args[0]));
    const ended = new AbortController();
    const finish = (error?: string) => {
      ended.abort();
      work.end();
      ignoringErrors(() => request.finish(error ? { error } : xhrResponse(xhr)));
    };
    // Ahead of the page's handlers, which may send the same object again.
    const options = { capture: true, signal: ended.signal };
    listen(xhr, 'readystatechange', work.resume, options);
    listen(xhr, 'load', () => finish(), options);
    for (const type of ['error', 'abort', 'timeout']) listen(xhr, type, () => finish(type), options);
    try {
      return mock
        ? sendMocked(xhr, mock, { body: /^(GET|HEAD)$/.test(method) ? null : args[0], isAsync })
        : proceed(...args);
    } catch (error) {
      finish(errorText(error));
      throw error;
    }
  });
}

function xhrResponse(xhr: XMLHttpRequest) {
  const lines = xhr.getAllResponseHeaders().trim().split('\r\n').filter(Boolean);
  const headers = lines.map((line): [string, string] => [
    line.split(':', 1)[0] ?? '',
    line.slice(line.indexOf(':') + 2),
  ]);
  const body = /^(|text|json)$/.test(xhr.responseType) ? formatValue(xhr.response, MAX_BODY_CHARS + 1) : undefined;
  return { status: xhr.status, responseHeaders: shownHeaders(headers), responseBody: shownBody(body) };
}

export function trackRequests(): void {
  trackFetch();
  trackXhr();
  trackSockets();
  wrapMethod(Navigator.prototype, 'sendBeacon', (proceed, args) => {
    const isQueued = proceed(...args);
    const refusal = isQueued ? {} : { error: 'not queued' };
    ignoringErrors(() => new LoggedRequest('beacon', 'POST', String(args[0]), refusal).noteBody(args[1]));
    return isQueued;
  });
}
