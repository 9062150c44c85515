import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../common/errors.ts';
import { runManager, type ServiceManager } from './manager.ts';

const UNIT = 'mcp-browser.service';

function systemctl(...args: string[]): void {
  const { status, complaint } = runManager('systemctl', ['--user', ...args]);
  if (status === 0) return;
  throw new SetupError(
    `systemctl --user ${args[0]} failed (${complaint}); run this from your own login session, not under su or sudo.`,
  );
}

/** systemd reads C escapes inside quotes, and expands `%` everywhere. */
function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}

export const systemd: ServiceManager = {
  file: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', UNIT),

  // The colon keeps systemd from expanding `$` in the command.
  render: ({ command: [program, ...args], env }) => `[Unit]
Description=mcp-browser, a WebKit browser for AI agents

[Service]
ExecStart=${[`:${program}`, ...args].map(quote).join(' ')}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}\n`)
  .join('')}Restart=on-failure
RestartSec=10
# The daemon closes the browser itself, which takes a living driver.
KillMode=mixed

[Install]
WantedBy=default.target
`,

  async load() {
    systemctl('daemon-reload');
    systemctl('enable', UNIT);
    systemctl('restart', UNIT);
  },

  unload: async () => systemctl('disable', '--now', UNIT),
  forget: () => systemctl('daemon-reload'),
  isLoaded: () => runManager('systemctl', ['--user', 'is-active', '--quiet', UNIT]).status === 0,
};
