/** What a download may be, and what it does to the login. */
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { on } from '../support/logins.ts';
import { answer, pendingApprovals, pendingId } from '../support/owner.ts';

const t = useBrowser();
const named = (name) => ({ 'content-disposition': `attachment; filename="${name}"` });

test('another kind of file than the approved one asks again', async () => {
  const { agent, home, site } = t;
  home.writeSettings({});
  await t.open('Bills');
  const id = pendingId(await agent.error('download', { url: site.file('/invoice.pdf', 'rm -rf', named('setup.sh')) }));
  await answer(home, 'approve', id);
  const second = pendingId(await agent.error('resume', { id }));
  expect(await pendingApprovals(home)).toMatchObject([{ facts: { name: 'setup.sh' } }]);
  await answer(home, 'deny', second);
  expect(await agent.error('resume', { id: second })).toMatch(/^denied/);
  expect(readdirSync(home.state, { recursive: true }).join()).not.toContain('setup.sh');

  const same = pendingId(
    await agent.error('download', { url: site.file('/bill.pdf', '%PDF', named('May%20bill.pdf')) }),
  );
  await answer(home, 'approve', same);
  expect(await agent.call('resume', { id: same })).toMatch(/\/May bill\.pdf$/);
  expect(site.requestsTo('/invoice.pdf')).toHaveLength(1);
});

test.for(['the May invoice', 'invoice.pdf'])('%j is no address, and is not searched for', async (url) => {
  expect(await t.agent.error('download', { url })).toMatch(/^invalid_argument/);
});

test("the cookies that a download's response sets are kept", async () => {
  const { agent, home, site } = t;
  home.writeSettings({ allow: ['download'] });
  await agent.call('navigate', { url: site.page('In', '/in', { 'set-cookie': 'sid=old; HttpOnly; Path=/' }) });
  const url = site.file('/files/a.csv', 'a,b', { 'set-cookie': 'sid=renewed; HttpOnly; Path=/' });
  await agent.call('download', { url });
  await t.open('Next');
  expect(site.requests.findLast((each) => each.url.startsWith('/page')).headers.cookie).toBe('sid=renewed');
});

test('a site that answers robots.txt with a file still gets its cookies', async () => {
  const { agent, home, site } = t;
  home.writeSettings({ allow: ['download'] });
  site.file('/vault/robots.txt', 'x', { 'content-type': 'application/octet-stream', ...named('robots.txt') });
  site.page('In', '/vault/in', { 'set-cookie': 'vault=1; HttpOnly; Path=/vault' });
  site.file('/vault/a.csv', 'a,b', {});
  await agent.call('navigate', { url: on(site, 'files.localhost', '/vault/in') });
  await t.open('Elsewhere');
  await agent.call('download', { url: on(site, 'files.localhost', '/vault/a.csv') });
  expect(site.requestsTo('/vault/a.csv')).toMatchObject([{ headers: { cookie: 'vault=1' } }]);
  expect(readdirSync(home.downloads)).not.toContain('robots.txt');
});
