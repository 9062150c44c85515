/** Puts the daemon together, and takes it apart. */

import type { Profile } from '../browser/core/profile.ts';
import { makePrivateFolder } from '../store/disk/paths.ts';
import { claimDaemonRecord } from '../store/records/daemon-record.ts';
import { freePort } from '../system/ports.ts';
import { clearAllLeftovers } from '../webdriver/leftovers.ts';
import { assembleCore, type DaemonOptions } from './core.ts';
import { chooseEngine } from './engines.ts';

export interface Daemon {
  url: string;
  profile: Profile;
  /** Why the engine is another than the settings name. */
  fallback: string | undefined;
  stop(): Promise<void>;
}

export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  for (const folder of options.paths.stateFolders) makePrivateFolder(folder);
  const record = claimDaemonRecord(options.paths.daemonRecord);
  try {
    await clearAllLeftovers(options.paths, options.source.current());
    const daemon = await assemble(options, record.publishPort);
    return { ...daemon, stop: () => daemon.stop().finally(record.release) };
  } catch (error) {
    record.release();
    throw error;
  }
}

async function assemble(options: DaemonOptions, publishPort: (port: number) => void): Promise<Daemon> {
  const { lazy, port } = options.source.current();
  const { engine, fallback } = chooseEngine(options.source.current());
  const core = assembleCore(options, engine);
  const profile = core.browser.profiles.default;
  // The browser starts while the server's modules load, unless the port is taken. The next `open` tells of a failure.
  if (!lazy && (await freePort(port).catch(() => false))) profile.open().catch(() => {});
  try {
    const { serve } = await import('./server.ts');
    const server = await serve(core, options, publishPort);
    return {
      url: server.url,
      profile,
      fallback,
      async stop() {
        core.stopChores();
        await server.close().finally(core.close);
      },
    };
  } catch (error) {
    core.stopChores();
    await core.close();
    throw error;
  }
}
