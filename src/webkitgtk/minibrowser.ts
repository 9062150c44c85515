import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../engine/engine.ts';
import { makePrivateFolder } from '../store/paths.ts';
import { downloadsIn } from './holding-folder.ts';
import { onWebKitDriver, prepareDesktop } from './webkit-driver.ts';

export const minibrowser: Engine = {
  ...onWebKitDriver('minibrowser', 'MiniBrowser'),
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
    return {
      ...desktop,
      env: {
        ...desktop.env,
        XDG_CONFIG_HOME: runtime,
        XDG_DATA_HOME: join(runtime, 'data'),
        XDG_CACHE_HOME: join(runtime, 'cache'),
      },
      abilities: () => ({ downloads: downloadsIn(holdingFolder) }),
    };
  },
};
