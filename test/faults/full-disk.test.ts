/** The disk under the browser fills up. It takes a small file system, and so the right to mount one. */

import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext, test, vi } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { sample } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';
import { kill, PARTS, pidsOf } from './support.ts';

// A test here starts the browser several times.
vi.setConfig({ testTimeout: 120_000 });

const DISK_BYTES = 24 << 20;
const BLOCK_BYTES = 4096;

const NO_SANDBOX = 'only a sandbox needs room for each tab';

const isSandboxed = (home: Home) => pidsOf(home, 'bwrap').length > 0;

async function onFullDisk({ skip }: TestContext) {
  const [home, site] = [scratchHome(), await scratchSite()];
  mkdirSync(home.state);
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'tmpfs', home.state]).status !== 0)
    skip('this user may not mount a tmpfs');
  onTestFinished(() => void spawnSync('umount', ['--lazy', home.state]));
  const daemon = await home.start(['--allow', 'download']);
  const agent = await daemon.connect();
  const file = site.file('/report.bin', Buffer.alloc(2 << 20), { 'content-disposition': 'attachment' });
  const url = site.page(`<title>Files</title><a href="${file}">Report</a>`);
  await agent.call('navigate', { url });
  const filler = join(home.state, 'filler');
  const fill = (spareBytes = 0) => {
    expect(() => appendFileSync(filler, Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC');
    truncateSync(filler, statSync(filler).size - spareBytes);
  };
  fill();
  return { home, daemon, agent, url, fill, makeRoom: () => rmSync(filler) };
}

test('an inline screenshot works, and what needs a file names the disk', async (context) => {
  const { agent } = await onFullDisk(context);
  for (const args of [{}, { full_page: true }])
    expect(await agent.result('screenshot', args)).toMatchObject({ isError: false, image: expect.any(Buffer) });
  expect(await agent.error('pdf_export')).toContain('The disk is full');
  expect(await agent.call('click', { selector: 'a' })).toContain('The disk is full');
});

// With a block to spare, the display starts, and it is the browser that fails.
test.for(sample([BLOCK_BYTES, 0]))(
  'a browser that cannot start in %i bytes names the disk',
  async (spareBytes, context) => {
    const { home, daemon, agent, url, fill, makeRoom } = await onFullDisk(context);
    context.skip(spareBytes > 0 && !isSandboxed(home), NO_SANDBOX);
    await kill(home, PARTS.driver);
    await expect.poll(() => existsSync(join(home.state, 'browser.json'))).toBe(false);
    fill(spareBytes);
    expect(await agent.error('current_title')).toMatch(/^browser_unavailable: .*full disk.*free some space/);
    expect(pidsOf(home)).toEqual([daemon.program.child.pid]);
    makeRoom();
    await expect.poll(async () => (await agent.result('navigate', { url })).text).toContain('title: Files');
  },
);

test('a browser that ends for lack of room names the disk, and leaves no process', async (context) => {
  const { home, daemon, agent, url } = await onFullDisk(context);
  context.skip(!isSandboxed(home), NO_SANDBOX);
  expect(await agent.error('new_tab', { url })).toMatch(/^browser_unavailable: .*The disk is full/);
  await daemon.program.stop();
  expect(pidsOf(home)).toEqual([]);
});
