import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openerOnMac } from '../../src/cli/open.ts';
import { useDashboard } from '../support/dashboard.ts';
import { logEntries, pendingId } from '../support/owner.ts';

const dashboard = useDashboard();

test('a download is approved in the dashboard, and what the page says stays inert', async () => {
  const { agent, owner, site, home } = dashboard;
  const name = '<img src=x onerror=document.title=1>.txt';
  const file = site.file('/file', 'data', { 'content-disposition': `attachment; filename="${name}"` });
  await dashboard.show('approvals');
  await dashboard.sees('Nothing is waiting');
  const id = pendingId(await agent.error('navigate', { url: file }));
  await dashboard.sees('may be untrue');
  expect(await owner.call('read_text')).toContain('img src=x onerror');
  expect(await owner.evaluate('[document.images.length, document.title]')).toEqual([0, '(1) Approvals - mcp-browser']);
  await owner.call('click', { selector: 'text=Allow once' });
  await dashboard.sees('Nothing is waiting');
  const [, path = ''] = /^download: (.*)/.exec(await agent.call('resume', { id })) ?? [];
  expect(readFileSync(path, 'utf8')).toBe('data');
  expect(logEntries(home).findLast(({ decision }) => decision).decision[0].by).toBe('the owner, in the dashboard');
});

test('its CSP runs no markup, and it loads nothing from elsewhere', async () => {
  const { owner, site, daemon } = dashboard;
  const script = `new Promise((refused) => {
    const seen = new Set();
    document.addEventListener('securitypolicyviolation', (event) => seen.add(event.effectiveDirective).size === 2 && refused([...seen].sort()));
    document.body.insertAdjacentHTML('beforeend', '<img hidden src="${site.origin}/spy" onerror="window.ran = 1">') })`;
  expect(await owner.evaluate(script)).toEqual(['img-src', 'script-src-attr']);
  expect(site.requestsTo('/spy')).toEqual([]);
  const loaded = (await owner.json('network_log'))
    .filter(({ status }: { status: number }) => status)
    .map(({ url }: { url: string }) => new URL(url).port);
  expect(new Set(loaded)).toEqual(new Set([String(daemon.port)]));
});

test('a link works once, and the dashboard cannot be framed or reached by the driven browser', async () => {
  const { agent, owner, home, site } = dashboard;
  const link = (await home.run(['open', '--print'])).stdout.trim();
  expect(link).not.toContain(home.secret('owner-key'));
  expect(await agent.error('navigate', { url: link })).toMatch(/^denied/);
  await owner.call('new_tab', { url: link });
  await dashboard.sees('Theme');
  expect(await owner.call('current_url')).not.toContain('link=');
  await owner.call('new_tab', { url: link });
  await dashboard.sees('This link has been used');
  await owner.call('navigate', { url: site.page(`<p>Outside</p><iframe src="${new URL(link).origin}"></iframe>`) });
  expect(await owner.outline()).not.toContain('one-time link');
  await owner.call('navigate', { url: new URL(link).origin });
  await dashboard.sees('one-time link');
});

test('where Safari is the engine, another browser is preferred', () => {
  const folder = join(dashboard.home.root, 'Applications');
  expect(openerOnMac('safari', [folder])).toBeUndefined();
  mkdirSync(join(folder, 'Firefox.app'), { recursive: true });
  expect(openerOnMac('safari', [folder])).toEqual(['/usr/bin/open', '-a', `${folder}/Firefox.app`]);
  expect(openerOnMac('safari-preview', [folder])).toEqual(['/usr/bin/open']);
});
