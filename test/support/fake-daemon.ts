import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { assembleCore } from '../../src/daemon/core.ts';
import { resolvePaths } from '../../src/store/disk/paths.ts';
import { SettingsSource } from '../../src/store/settings/settings.ts';
import { fakeEngine } from './fake-engine.ts';

const QUICK = { version: 1, ephemeral: true, native_prompt: false, approval_wait_ms: 0, port: 4000 };

/** The daemon without its HTTP server, on the fake engine and in a scratch home. It lasts for one test. */
export async function fakeDaemon(settings = {}) {
  const home = mkdtempSync(join(tmpdir(), 'mcp-browser-test-'));
  vi.stubEnv('MCP_BROWSER_HOME', home);
  const paths = resolvePaths();
  const writeSettings = (given) => writeFileSync(paths.settings, JSON.stringify({ ...QUICK, ...given }));
  writeSettings(settings);
  const core = assembleCore({ paths, source: new SettingsSource(paths), warn() {} }, fakeEngine());
  onTestFinished(async () => {
    core.stopChores();
    await core.close();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const backend = await core.browser.profiles.default.open();
  const agent = { name: 'test', isConnected: () => true };
  /** Gives the answer's first text, which for an error begins with its code. */
  const call = async (tool, args = {}, signal = new AbortController().signal) =>
    (await core.pipeline.call(agent, tool, args, signal)).texts[0];
  return { ...core, paths, backend, page: backend.page, call, writeSettings };
}

/** The id that an `in_progress` or `approval_pending` answer gives for `resume`. */
export function resumeId(answer) {
  const id = /resume with id "(\w+)"/.exec(answer)?.[1];
  if (!id) throw new Error(`That answer names nothing to resume: ${answer}`);
  return id;
}
