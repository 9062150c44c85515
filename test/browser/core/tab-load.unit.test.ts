import { expect, test } from 'vitest';
import { TabLoad } from '../../../src/browser/core/tab-load.ts';

const [A, B] = ['https://a.example/', 'https://b.example/'];
const page = (url, more = {}) => ({ doc: url, url, documentUrl: url, abandonedLoads: 0, isLeaving: false, ...more });

/** Each look is what the page says, and the address that the browser gives. */
function after(...looks) {
  const load = new TabLoad();
  for (const [facts, address] of looks) {
    load.see(facts);
    if (address) load.hear(address, facts);
  }
  return load;
}

const ERROR_PAGE = page('about:blank', { failure: 'Refused' });

test.each([
  ['a new document that the browser has not confirmed', [[page(A)]], 'unconfirmed'],
  ['one that it has', [[page(A), `${A}#:~:text=word`]], 'shown'],
  ['a page that is leaving, whatever the address', [[page(A, { isLeaving: true }), A]], 'pending'],
  ['a new document that redirects unheard', [[page(A), B]], 'pending'],
  [
    'the next document',
    [
      [page(A, { isLeaving: true }), B],
      [page(B), B],
    ],
    'shown',
  ],
  [
    'a load that ended with no page',
    [
      [page(A, { isLeaving: true }), B],
      [page(A, { abandonedLoads: 1 }), A],
    ],
    'shown',
  ],
  [
    'one that only seemed to',
    [
      [page(A), A],
      [page(A, { abandonedLoads: 1 }), B],
    ],
    'pending',
  ],
  [
    'an error page, asked twice',
    [
      [ERROR_PAGE, B],
      [ERROR_PAGE, B],
    ],
    'shown',
  ],
])('%s', (_, looks, phase) => expect(after(...looks).phase).toBe(phase));

test('an error page remembers the address that failed, and the next page does not', () => {
  expect(after([ERROR_PAGE, B]).failedAddress).toBe(B);
  expect(after([ERROR_PAGE, B], [page(A), A]).failedAddress).toBeUndefined();
});

test("a hidden page's load has ended once the browser has stayed for many looks, unless it may be a reload", () => {
  const leaving = page(A, { isLeaving: true });
  const staying = Array(10).fill([leaving, A]);
  expect(after([leaving, B], ...staying.slice(1)).seemsAbandoned(leaving, false)).toBe(false);
  expect(after([leaving, B], ...staying).seemsAbandoned(leaving, false)).toBe(true);
  expect(after(...staying).seemsAbandoned(leaving, false)).toBe(false);
});
