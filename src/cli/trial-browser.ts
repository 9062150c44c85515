import type { Backend } from '../engine/backend.ts';
import type { Engine } from '../engine/engine.ts';
import type { Paths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import type { Settings } from '../store/settings/settings-schema.ts';

/** Catches Ctrl-C, so that the browser can be closed first. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupted.abort());
  return interrupted.signal;
}

/** A browser with none of the owner's logins, which leaves a running daemon's files alone. */
export function launchTrialBrowser(
  engine: Engine,
  settings: Settings,
  paths: Paths,
  signal: AbortSignal,
): Promise<Backend> {
  // In the usual record, the next daemon finds what a killed doctor left behind.
  const browserRecord = findDaemon(paths.daemonRecord) ? `${paths.runtime}-doctor.json` : paths.browserRecord;
  const ownPaths = { ...paths, browserRecord, runtime: `${paths.runtime}-doctor` };
  return engine.launch({ ...settings, ephemeral: true }, ownPaths, signal);
}
