import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HeldDownload } from '../engine/backend.ts';
import { makePrivateFolder } from '../store/disk/paths.ts';
import { WebDriverBackend } from '../webdriver/backend.ts';
import type { DriverServer } from '../webdriver/driver-server.ts';
import { webDriverEngine } from '../webdriver/engine.ts';
import type { Session } from '../webdriver/session.ts';
import { discardOld, downloadsIn } from './holding-folder.ts';
import { NetworkProcess } from './network-process.ts';
import { prepareDesktop, webKitDriverRecipe } from './webkit-driver.ts';

/** WebKitGTK's own small browser. Like Safari, it is driven by plain WebDriver. */
export const minibrowser = webDriverEngine({
  ...webKitDriverRecipe('minibrowser', 'MiniBrowser'),
  async prepare(settings, { runtime }, record) {
    const desktop = await prepareDesktop(settings, runtime, record);
    const holdingFolder = join(runtime, 'held-downloads');
    try {
      makePrivateFolder(holdingFolder);
      // MiniBrowser saves into the folder that this file names.
      writeFileSync(join(runtime, 'user-dirs.dirs'), `XDG_DOWNLOAD_DIR="${holdingFolder}"\n`);
    } catch (error) {
      await desktop.close();
      throw error;
    }
    const network = new NetworkProcess(record);
    return {
      ...desktop,
      failed: Promise.race([network.ended, desktop.failed ?? network.ended]),
      close() {
        network.stopWatching();
        return desktop.close();
      },
      env: {
        ...desktop.env,
        XDG_CONFIG_HOME: runtime,
        XDG_DATA_HOME: join(runtime, 'data'),
        XDG_CACHE_HOME: join(runtime, 'cache'),
      },
      createBackend(session, server) {
        network.watch();
        return new MiniBrowserBackend(session, server, holdingFolder);
      },
    };
  },
});

class MiniBrowserBackend extends WebDriverBackend {
  constructor(
    session: Session,
    server: DriverServer,
    private readonly holdingFolder: string,
  ) {
    super(session, server);
  }

  heldDownloads(): HeldDownload[] {
    return downloadsIn(this.holdingFolder);
  }

  override tidy(unclaimed: HeldDownload[]): void {
    discardOld(unclaimed);
    super.tidy(unclaimed);
  }
}
