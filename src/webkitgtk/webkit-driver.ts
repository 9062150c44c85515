/** What the two Linux engines share: WebKitWebDriver, a scratch folder and a display. */

import { rmSync } from 'node:fs';
import type { EngineName } from '../common/engines.ts';
import { makePrivateFolder } from '../store/disk/paths.ts';
import type { BrowserRecord } from '../store/records/browser-record.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { findProgram } from '../system/child-program.ts';
import { withoutProxy } from '../webdriver/http-client.ts';
import { type DriverEnvironment, type DriverRecipe, driverPrerequisite } from '../webdriver/recipe.ts';
import { WEBKITGTK_ASSUMPTIONS } from './assumptions.ts';
import { startXvfb } from './xvfb.ts';

const INSTALL_DRIVER = 'sudo apt-get install webkit2gtk-driver (webkitgtk-webdriver on newer systems)';

export const DISPLAY_FIX = 'Check that DISPLAY names a display of yours, or use --headless.';

const driverPath = (settings: Settings) => findProgram(settings.driver_path ?? 'WebKitWebDriver');
export const isHeadless = (settings: Settings) =>
  settings.headless || !(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export function webKitDriverRecipe(name: EngineName, browser: string): Omit<DriverRecipe, 'prepare'> {
  return {
    name,
    traits: { readsOnlyTopCookies: true },
    overlapsCommands: true,
    browserName: undefined,
    nameOnGrid: 'MiniBrowser',
    assumptions: WEBKITGTK_ASSUMPTIONS,
    driverPath,
    driverArgs: (port) => [`--port=${port}`],
    validate() {},
    prerequisites(settings) {
      const missing =
        process.platform === 'darwin'
          ? `${name} runs only on Linux; use --engine safari.`
          : `WebKitWebDriver is not installed; run: ${INSTALL_DRIVER}.`;
      const driver = driverPrerequisite(settings, driverPath(settings), missing);
      if (!isHeadless(settings)) return [driver];
      const xvfb = findProgram('Xvfb');
      const problem = xvfb ? undefined : 'Running headless needs Xvfb; run: sudo apt-get install xvfb.';
      return [driver, { name: 'Xvfb', detail: xvfb, problem }];
    },
    explain(message) {
      const isCutOff = /UND_ERR_SOCKET|ECONNRESET|ended as it opened/.test(message);
      if (!isCutOff && !/terminated|failed to (launch|connect)|timed out/i.test(message)) return undefined;
      const cause = isCutOff ? 'it ended as it opened' : message;
      return `${browser} did not start (${cause}). ${DISPLAY_FIX}`;
    },
  };
}

/** Empties the `runtime` folder, and starts a display where there is none. */
export async function prepareDesktop(
  settings: Settings,
  runtime: string,
  record: BrowserRecord,
  xvfbArgs?: string[],
): Promise<DriverEnvironment> {
  const removeRuntime = () => rmSync(runtime, { recursive: true, force: true });
  removeRuntime();
  makePrivateFolder(runtime);
  const display = isHeadless(settings) ? await startXvfb(runtime, record, xvfbArgs) : undefined;
  return {
    // The driver reaches the browser over loopback, and would try that through a proxy.
    env: { ...process.env, NO_PROXY: withoutProxy(), no_proxy: withoutProxy(), NO_AT_BRIDGE: '1', ...display?.env },
    fatalOutput: /cannot open display|Failed to open display/i,
    ...(display && { failed: display.server.exited }),
    async close() {
      await display?.server.stop();
      removeRuntime();
    },
  };
}
