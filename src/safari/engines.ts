import { execFile } from 'node:child_process';
import type { EngineName } from '../common/engines.ts';
import { UsageError } from '../common/errors.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { findProgram } from '../system/child-program.ts';
import { webDriverEngine } from '../webdriver/engine.ts';
import { driverPrerequisite } from '../webdriver/recipe.ts';
import { frontApp, processesOfApp } from './apps.ts';
import { SAFARI_ASSUMPTIONS } from './assumptions.ts';
import { SafariBackend } from './backend.ts';

export const safari = safariEngine({
  name: 'safari',
  app: 'Safari',
  browserName: 'safari',
  driver: '/usr/bin/safaridriver',
  ifMissing: 'It comes with Safari, so update macOS.',
});

export const safariPreview = safariEngine({
  name: 'safari-preview',
  app: 'Safari Technology Preview',
  browserName: 'Safari Technology Preview',
  driver: '/Applications/Safari Technology Preview.app/Contents/MacOS/safaridriver',
  ifMissing: 'Install Safari Technology Preview from developer.apple.com/safari/resources.',
});

function safariEngine(edition: { name: EngineName } & Record<'app' | 'browserName' | 'driver' | 'ifMissing', string>) {
  const { name, app, browserName, driver, ifMissing } = edition;
  const enable = driver.includes(' ') ? `"${driver}" --enable` : 'safaridriver --enable';
  const driverPath = (settings: Settings) => findProgram(settings.driver_path ?? driver);
  return webDriverEngine({
    name,
    traits: {
      inputNeedsFocus: true,
      chordsNeedFocus: true,
      comesForwardAtStart: true,
      readsOnlyTopCookies: true,
      takesOneSession: true,
      makesNoDoubleClick: true,
      ignoresLoginInAddress: true,
      stallsOnDownloads: true,
      stallsOnDialogsAmongKeys: true,
      mayStallOnRepost: true,
      mayComeForward: true,
    },
    overlapsCommands: false,
    browserName,
    nameOnGrid: browserName,
    assumptions: SAFARI_ASSUMPTIONS,
    activateAnotherApp: activateFinder,
    driverPath,
    driverArgs: (port) => ['--port', String(port)],
    validate(settings) {
      if (settings.headless) throw new UsageError(`${app} has no headless mode; leave out --headless.`);
    },
    prerequisites(settings) {
      const missing =
        process.platform === 'darwin'
          ? `${driver} is missing. ${ifMissing}`
          : `${app} and its safaridriver run only on macOS; use --engine webkitgtk, or --webdriver-url to reach a Mac.`;
      return [driverPrerequisite(settings, driverPath(settings), missing)];
    },
    async prepare() {
      const earlier = await frontApp();
      return {
        env: process.env,
        createBackend: (session, server) => new SafariBackend(session, server, app, earlier),
        close: async () => {},
      };
    },
    explain(message) {
      if (/allow remote automation/i.test(message)) {
        return `${app} does not allow remote automation. Run: ${enable} (or tick "Allow remote automation" in its Settings, Developer).`;
      }
      if (/already paired/i.test(message)) {
        return `${app} is already paired with another WebDriver session, and takes one at a time. End the program that holds it, or quit ${app} if that program died.`;
      }
      if (!/timed out while connecting/i.test(message)) return undefined;
      const cause = processesOfApp(app).some(({ isAutomated }) => !isAutomated)
        ? `${app} is open, which blocks automation`
        : `an open ${app} is the usual cause`;
      const otherwise = app === 'Safari' ? ', or start with --engine safari-preview, which runs beside it' : '';
      return `The driver timed out while connecting to ${app}: ${cause}. Quit ${app}${otherwise}.`;
    },
  });
}

/** The Finder always runs, and `open` needs no permission to bring it forward. */
async function activateFinder(): Promise<boolean> {
  if (process.platform !== 'darwin') return false;
  return new Promise((resolve) =>
    execFile('/usr/bin/open', ['-b', 'com.apple.finder'], { timeout: 5000 }, (error) => resolve(!error)),
  );
}
