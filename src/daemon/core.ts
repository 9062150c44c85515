/** All of the daemon but its HTTP server: the stores, the browser, and the pipeline between them. */

import { Browser } from '../browser/core/browser.ts';
import { asOwner, type CallScope } from '../browser/core/call-scope.ts';
import { Profile } from '../browser/core/profile.ts';
import { markMockedPages } from '../browser/core/secrets-and-scripts.ts';
import type { Tab } from '../browser/core/tab.ts';
import { keepTabLogs } from '../browser/observe/page-events.ts';
import { keepPersonsSteps } from '../browser/observe/persons-steps.ts';
import { LivePictures } from '../browser/owner/live-pictures.ts';
import { LiveView } from '../browser/owner/live-view.ts';
import { HistoryRecorder } from '../browser/state/history-recorder.ts';
import type { Engine } from '../engine/engine.ts';
import { Approvals } from '../gate/approvals.ts';
import { Tasks } from '../gate/tasks.ts';
import type { Paths } from '../store/disk/paths.ts';
import { openLibrary } from '../store/library/library.ts';
import { ActionLog } from '../store/log/action-log.ts';
import { DownloadsFolder } from '../store/outputs/downloads-folder.ts';
import { Recordings } from '../store/outputs/recordings.ts';
import { SavedScripts } from '../store/outputs/saved-scripts.ts';
import { Counters } from '../store/records/counters.ts';
import { readHttpLogins } from '../store/secrets/http-logins.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { SiteSecrets } from '../store/secrets/site-secrets.ts';
import type { SettingsSource } from '../store/settings/settings.ts';
import { editSettings } from '../store/settings/settings-edit.ts';
import { catalog } from '../tools/catalog/catalog.ts';
import { Pipeline } from '../tools/pipeline/pipeline.ts';
import { StoredSecrets } from '../tools/pipeline/stored-secrets.ts';
import { Recorder } from '../tools/recorder/recorder.ts';
import { nativePrompt, type Prompt } from './native-prompt.ts';
import { ProfileServices } from './profile-services.ts';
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

export function assembleCore({ paths, source, warn, terminalPrompt }: DaemonOptions, engine: Engine) {
  const settings = source.current();
  /** The server puts in the port that it got. */
  const address = { port: settings.port, paths };
  const approvals = new Approvals();
  const tasks = new Tasks();
  const scripts = new SavedScripts(paths.scripts);
  const native = settings.native_prompt ? nativePrompt(settings) : undefined;
  if (native) promptFor(approvals, native, 'the owner, in a native prompt', warn);
  if (terminalPrompt) promptFor(approvals, terminalPrompt, "the owner, in the daemon's terminal", warn);

  const secrets = openSecrets(paths);
  const credentials = { token: ensureKey(secrets, 'token'), ownerKey: ensureKey(secrets, 'owner-key') };
  const httpLogins = readHttpLogins(secrets);
  const siteSecrets = new SiteSecrets(paths.siteSecrets, secrets, warn);
  const counters = new Counters(paths.counters, warn);
  const library = openLibrary(paths.library, warn, settings);

  const browser = new Browser(new Profile(engine, settings, paths), counters);
  const { profiles, tabs, events } = browser;
  const stopping = new AbortController();
  const scope = (signal = stopping.signal): CallScope => pipeline.ownScope(signal);
  const contextFor = (tab: Tab, signal?: AbortSignal) => browser.contextFor(tab, scope(signal));
  const ownersContextFor = (tab: Tab) => browser.contextFor(tab, asOwner(scope()));
  const mask = (text: string): string => pipeline.mask(text);

  const lastUseAt = (): number =>
    Math.max(...profiles.all.map(({ calls }) => calls.lastCallAt), livePictures.lastWatchedAt);
  const profileServices = new ProfileServices({
    browser,
    library,
    secrets,
    scope,
    lastUseAt,
    stopping: stopping.signal,
    warn,
  });
  const { loginsOf } = profileServices;
  const tools = catalog(settings.tools);
  const recordings = new Recordings(paths.recordings);
  const recorder: Recorder = new Recorder({ profiles, tabs, events, contextFor, store: recordings, mask, warn });
  const pipeline: Pipeline = new Pipeline({
    tools,
    services: { browser, library, recorder, loginsOf, tasks, scripts },
    isInLibrary: (url) => library.history.has(url) || library.bookmarks.find(url)?.url === url,
    approvals,
    daemon: address,
    settings: () => source.current(),
    saveSetting: (key, value) => editSettings(source.file, key, value).save(),
    log: new ActionLog(paths.actionLog, settings.log_max_bytes, warn),
    downloads: {
      folder: new DownloadsFolder(paths.downloads, warn),
      list: library.downloads,
      partialFolder: paths.partialDownloads,
    },
    storedHttpLogin: (profile, origin) => (profile.isDefault ? httpLogins.get(origin) : undefined),
    secrets: new StoredSecrets(siteSecrets),
    tellOwner: warn,
    callWaitMs: settings.call_wait_ms,
    credentials: () => Object.values(credentials),
    follow: (call, scope) => recorder.follow(call, scope),
  });
  const liveView = new LiveView(profiles, tabs, ownersContextFor);
  const livePictures = new LivePictures(tabs, ownersContextFor);
  const historyRecorder = new HistoryRecorder(events, library, scope, mask);
  keepTabLogs(events);
  markMockedPages(events);
  keepPersonsSteps(events);
  profileServices.start();

  return {
    address,
    approvals,
    browser,
    contextFor,
    credentials,
    historyRecorder,
    library,
    livePictures,
    liveView,

    mask,
    pipeline,
    profileServices,
    recorder,
    recordings,
    secrets,
    settingsAtStart: settings,
    scripts,
    siteSecrets,
    tasks,
    tools,
    stopChores() {
      stopping.abort();
      library.downloads.endAll();
    },
    async close() {
      try {
        await Promise.all([profiles.closeAll(), pipeline.close()]);
      } finally {
        library.close();
        counters.close();
      }
    },
  };
}
