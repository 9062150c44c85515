import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UsageError } from '../../common/errors.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import type { WindowEvent } from '../../protocol/window/messages.ts';
import { makePrivateFolder } from '../../store/disk/paths.ts';
import { tidyProfile } from '../../store/profiles/profile.ts';
import { readZooms } from '../../store/profiles/zooms.ts';
import type { Settings } from '../../store/settings/settings-schema.ts';
import { findProgram } from '../../system/child-program.ts';
import { bundlePath } from '../../system/product.ts';
import { webDriverEngine } from '../../webdriver/engine.ts';
import { pageBundle } from '../../webdriver/page-script.ts';
import { DISPLAY_FIX, isHeadless, prepareDesktop, webKitDriverRecipe } from '../webkit-driver.ts';
import { OwnWindowBackend } from './backend.ts';
import { WindowLink } from './link.ts';

const MAX_EARLY_EVENTS = 2000;
const BROWSER_OPTIONS = 'webkitgtk:browserOptions';
const BINDINGS = 'WebKit2-4.1.typelib';
/** The namespaces and mounts that WebKit asks of bubblewrap. Containers and some distributions forbid them. */
const SANDBOX_TRIAL = '--unshare-all --ro-bind / / --proc /proc --dev /dev --tmpfs /tmp true'.split(' ');
/** Loading it takes half of Xvfb's start, and only compositing uses it. A page's WebGL goes through EGL. */
const WITHOUT_GLX = ['-extension', 'GLX'];

const gjsPath = (settings: Settings) => findProgram(settings.gjs_path ?? 'gjs');

/** What the browser's own window needs and this machine lacks, with the fix. */
export function missingForOwnWindow(settings: Settings): string | undefined {
  const install = 'run: sudo apt-get install gjs gir1.2-webkit2-4.1';
  if (!gjsPath(settings))
    return settings.gjs_path
      ? `${settings.gjs_path} is not a program; correct gjs_path`
      : `gjs is not installed; ${install}`;
  const multiarch = readdirSync('/usr/lib').filter((name) => name.includes('-linux-'));
  const folders = ['lib', 'lib64', ...multiarch.map((name) => `lib/${name}`)].map(
    (lib) => `/usr/${lib}/girepository-1.0`,
  );
  const hasBindings = [...folders, ...(process.env.GI_TYPELIB_PATH?.split(delimiter) ?? [])].some((folder) =>
    existsSync(join(folder, BINDINGS)),
  );
  return hasBindings ? undefined : `gjs has no bindings for WebKit; ${install}`;
}

/** WebKit ends the whole browser if it is asked for a sandbox that can't be made. */
export function canSandbox(): Promise<boolean> {
  const [bwrap, proxy] = ['bwrap', 'xdg-dbus-proxy'].map(findProgram);
  if (!bwrap || !proxy) return Promise.resolve(false);
  return new Promise((resolve) => execFile(bwrap, SANDBOX_TRIAL, { timeout: 5000 }, (error) => resolve(!error)));
}

export const webkitgtk = webDriverEngine({
  ...webKitDriverRecipe('webkitgtk', "The browser's window"),

  validate({ capabilities }) {
    if (!(BROWSER_OPTIONS in capabilities)) return;
    throw new UsageError(
      `webkitgtk starts its own window, so ${BROWSER_OPTIONS} has no effect; take that out of capabilities, or use --engine minibrowser.`,
    );
  },
  async prepare(settings, paths, record) {
    const profile = settings.ephemeral ? undefined : paths.profile;
    const zoomByHost = settings.ephemeral ? {} : readZooms(paths.zooms);
    if (profile) makePrivateFolder(profile);
    const trial = canSandbox();
    // A launch that fails must leave no process behind, so it waits for the trial too.
    const desktop = await prepareDesktop(settings, paths.runtime, record, WITHOUT_GLX).finally(() => trial);
    const isSandboxed = await trial;
    const link = new WindowLink({
      profile,
      profileName: paths.profileName === DEFAULT_PROFILE ? undefined : paths.profileName,
      isSandboxed,
      isHeadless: isHeadless(settings),
      zoomByHost,
      pageScript: pageBundle({ isEarly: true }),
    });
    // The window speaks before the driver has opened its session.
    const earlyEvents: WindowEvent[] = [];
    link.onEvent = (event) => earlyEvents.length < MAX_EARLY_EVENTS && earlyEvents.push(event);
    const close = async () => {
      link.close();
      await desktop.close();
      if (profile) tidyProfile(paths);
    };
    await link.listen().catch((error) => close().then(() => Promise.reject(error)));
    const args = ['--module', bundlePath('window'), link.socketPath];
    return {
      ...desktop,
      env: {
        ...desktop.env,
        // Graphics drivers and fonts keep caches of their own.
        XDG_CACHE_HOME: join(profile ?? paths.runtime, 'system-cache'),
        // Compiled code remembers the functions that it has called, and with them closed tabs and their processes.
        GJS_DISABLE_JIT: '1',
        // As the driver sets it for a browser that it starts.
        GTK_OVERLAY_SCROLLING: '1',
        // Compositing with no GPU takes three times the work. Only the driver's own screenshot needs it.
        ...(isHeadless(settings) && { WEBKIT_DISABLE_COMPOSITING_MODE: '1' }),
      },
      browser: { program: String(gjsPath(settings)), args, fix: DISPLAY_FIX },
      createBackend(session, server) {
        const options = {
          scratch: paths.runtime,
          storesProfile: profile !== undefined,
          isHeadless: isHeadless(settings),
        };
        const backend = new OwnWindowBackend(session, server, link, options);
        link.onEvent = (event) => backend.takeIn(event);
        for (const event of earlyEvents.splice(0)) backend.takeIn(event);
        return backend;
      },
      fatalOutput: /cannot open display|Failed to open display|Gjs-CRITICAL.*(Module|Script) \S+ threw/i,
      failed: Promise.race([link.closed, desktop.failed ?? link.closed]),
      close,
    };
  },
});
