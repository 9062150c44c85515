/** All of the daemon but its HTTP server: the stores, the browser, and the pipeline between them. */

import { Browser } from '../browser/core/browser.ts';
import type { CallScope } from '../browser/core/call-scope.ts';
import { startPatrol } from '../browser/observe/background-checks.ts';
import { releaseWhenIdle } from '../browser/owner/idle-release.ts';
import { followTabs } from '../browser/owner/owners-window.ts';
import { serveLibraryBars } from '../browser/owner/window-bars.ts';
import { HistoryRecorder } from '../browser/state/history-recorder.ts';
import { Approvals } from '../gate/approvals.ts';
import { ActionLog } from '../store/action-log.ts';
import { Counters } from '../store/counters.ts';
import { DownloadsFolder } from '../store/downloads-folder.ts';
import { readHttpLogins } from '../store/http-logins.ts';
import { openLibrary } from '../store/library/library.ts';
import type { Paths } from '../store/paths.ts';
import { Recordings } from '../store/recordings.ts';
import { SavedLogins } from '../store/saved-logins.ts';
import { ensureKey, openSecrets } from '../store/secrets.ts';
import type { SettingsSource } from '../store/settings.ts';
import { editSettings } from '../store/settings-edit.ts';
import { catalog } from '../tools/catalog/catalog.ts';
import { Pipeline } from '../tools/pipeline/pipeline.ts';
import { Recorder } from '../tools/recorder/recorder.ts';
import { nativePrompt, type Prompt } from './native-prompt.ts';
import { promptFor } from './prompting.ts';

export interface DaemonOptions {
  paths: Paths;
  source: SettingsSource;
  warn(message: string): void;
  /** The owner has asked it to stop. */
  onStopRequest(): void;
  terminalPrompt: Prompt | undefined;
}

export type Core = ReturnType<typeof assembleCore>;

export function assembleCore({ paths, source, warn, terminalPrompt }: DaemonOptions) {
  const settings = source.current();
  /** The server puts in the port that it got. */
  const address = { port: settings.port, paths };
  const approvals = new Approvals();
  const native = settings.native_prompt ? nativePrompt(settings) : undefined;
  if (native) promptFor(approvals, native, 'the owner, in a native prompt', warn);
  if (terminalPrompt) promptFor(approvals, terminalPrompt, "the owner, in the daemon's terminal", warn);

  const secrets = openSecrets(paths);
  const credentials = { token: ensureKey(secrets, 'token'), ownerKey: ensureKey(secrets, 'owner-key') };
  const httpLogins = readHttpLogins(secrets);
  const counters = new Counters(paths.counters, warn);
  const ownScope = (signal: AbortSignal): CallScope => pipeline.ownScope(signal);
  const logins = settings.ephemeral
    ? undefined
    : { store: new SavedLogins(paths, secrets, warn), scope: ownScope, warn };
  const library = openLibrary(paths.library, warn, settings);
  const browser = new Browser({
    settings,
    paths,
    counters,
    logins,
    library,
    loginFor: (origin) => httpLogins.get(origin),
  });
  const tools = catalog(settings.tools);
  const recordings = new Recordings(paths.recordings);
  const mask = (text: string): string => pipeline.mask(text);
  const recorder: Recorder = new Recorder({ browser, store: recordings, scope: (): CallScope => scope(), mask, warn });
  const pipeline = new Pipeline({
    tools,
    browser,
    approvals,
    daemon: address,
    settings: () => source.current(),
    saveSetting: (key, value) => editSettings(source.file, key, value).save(),
    log: new ActionLog(paths.actionLog, settings.log_max_bytes, warn),
    downloads: new DownloadsFolder(paths.downloads),
    tellOwner: warn,
    callWaitMs: settings.call_wait_ms,
    credentials: () => Object.values(credentials),
    follow: (call, scope) => recorder.follow(call, scope),
  });
  const stopping = new AbortController();
  const scope = () => ownScope(stopping.signal);
  const visits = new HistoryRecorder(browser, scope, mask);
  browser.visits = visits;
  browser.onLaunch = (launch) => {
    followTabs(browser, launch, scope);
    serveLibraryBars(library, launch);
  };
  const stopPatrol = startPatrol(browser, scope);
  const { lazy, idle_ms: idleMs } = settings;
  const stopReleasing =
    lazy && idleMs > 0 ? releaseWhenIdle(browser, { idleMs, lastCallAt: () => pipeline.lastCallAt, scope }) : undefined;

  return {
    address,
    approvals,
    browser,
    credentials,
    library,
    mask,
    pipeline,
    recorder,
    recordings,
    secrets,
    settingsAtStart: settings,
    tools,
    visits,
    stopChores() {
      stopping.abort();
      stopPatrol();
      stopReleasing?.();
    },
    async close() {
      try {
        await Promise.all([browser.close(), pipeline.close()]);
      } finally {
        library.close();
        counters.close();
      }
    },
  };
}
