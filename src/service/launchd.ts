import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { build } from 'plist';
import { SetupError } from '../common/errors.ts';
import { poll } from '../system/waiting.ts';
import { runManager, type ServiceManager } from './manager.ts';

const LABEL = 'dev.mcp-browser.daemon';
const BOOTOUT_WAIT_MS = 25_000;
const NO_GUI_LOGIN = 125;

const domain = () => `gui/${userInfo().uid}`;
const service = () => `${domain()}/${LABEL}`;

function launchctl(...args: string[]): void {
  const { status, complaint } = runManager('launchctl', args);
  if (status === NO_GUI_LOGIN)
    throw new SetupError('You have no GUI login on this Mac; log in at its screen, and the service starts then.');
  if (status !== 0) throw new SetupError(`launchctl ${args[0]} failed (${complaint}); run this command again.`);
}

export const launchd: ServiceManager = {
  file: () => join(homedir(), 'Library/LaunchAgents', `${LABEL}.plist`),

  render({ command, env, output }) {
    const agent = {
      Label: LABEL,
      ProgramArguments: command,
      ...(Object.keys(env).length > 0 && { EnvironmentVariables: env }),
      RunAtLoad: true,
      // Restarted after a crash, and left alone after `mcp-browser stop`.
      KeepAlive: { SuccessfulExit: false },
      LimitLoadToSessionType: 'Aqua',
      // By default it would be killed after 5 s, before its logins are saved and Safari's session is ended.
      ExitTimeOut: 20,
      // Any other type is throttled.
      ProcessType: 'Interactive',
      StandardOutPath: output,
      StandardErrorPath: output,
    };
    return `${build(agent, { indent: '\t', offset: -1 })}\n`;
  },

  async load() {
    await this.unload();
    launchctl('enable', service());
    launchctl('bootstrap', domain(), this.file());
  },

  async unload() {
    if (!this.isLoaded()) return;
    runManager('launchctl', ['bootout', service()]);
    // bootout returns before the job has gone, and a bootstrap in that time fails.
    if (!(await poll(() => !this.isLoaded(), BOOTOUT_WAIT_MS))) {
      throw new SetupError(`launchd has not let go of the service; run: launchctl bootout ${service()}`);
    }
  },

  isLoaded: () => runManager('launchctl', ['print', service()]).status === 0,
};
