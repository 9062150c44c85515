import { parseUrl } from '../common/address.ts';
import { startWork, type Work } from './activity.ts';
import { listen, wrap } from './natives.ts';
import { beginTransfer } from './quiet.ts';

const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const;

function startRequest(method: string, address: string): Work {
  const url = parseUrl(address, document.baseURI)?.href ?? address;
  const work = startWork(`${method} ${url.split('?', 1)[0]}`, `${method} ${url}`);
  const transfer = beginTransfer();
  return {
    resume: work.resume,
    end() {
      transfer.end();
      work.end();
    },
  };
}

/** A derived promise, so that a rejection which the page ignores is still reported as unhandled. */
function follow<Value>(promise: Promise<Value>, work: Work): Promise<Value> {
  return promise.finally(() => {
    work.end();
    work.resume();
  });
}

export function trackRequests(): void {
  wrap(window, 'fetch', (proceed, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const request = input instanceof Request ? input : { method: 'GET', url: String(input) };
    return follow(proceed(...args), startRequest(String(init?.method ?? request.method).toUpperCase(), request.url));
  });
  for (const reader of BODY_READERS) {
    wrap(Response.prototype, reader, (proceed, args, response) =>
      follow(proceed(...args), startRequest('reading', response.url)),
    );
  }

  const opened = new WeakMap<XMLHttpRequest, [string, string]>();
  wrap(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    proceed(...args);
    opened.set(request, [String(args[0]).toUpperCase(), String(args[1])]);
  });
  wrap(XMLHttpRequest.prototype, 'send', (proceed, args, request) => {
    const work = startRequest(...(opened.get(request) ?? ['GET', '']));
    listen(request, 'readystatechange', work.resume, { capture: true });
    listen(request, 'loadend', () => work.end(), { once: true });
    try {
      return proceed(...args);
    } catch (error) {
      work.end();
      throw error;
    }
  });
}
