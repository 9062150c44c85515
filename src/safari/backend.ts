import { WebDriverBackend } from '../webdriver/backend.ts';
import type { DriverServer } from '../webdriver/driver-server.ts';
import type { Session } from '../webdriver/session.ts';
import type { App } from './apps.ts';
import { askToActivate, frontApp, processesOfApp, returnTo } from './apps.ts';

export class SafariBackend extends WebDriverBackend {
  /** `earlier` was in front before the session began. */
  constructor(
    session: Session,
    server: DriverServer,
    private readonly app: string,
    private readonly earlier: App | undefined,
  ) {
    super(session, server);
  }

  /** Only `safari_focus` allows this. */
  async bringForward(): Promise<(() => Promise<unknown>) | undefined> {
    const [safari, earlier] = [this.pid(), await frontApp()];
    if (!safari || !earlier) return undefined;
    await askToActivate(safari);
    return () => returnTo(earlier);
  }

  async giveFocusBack(): Promise<boolean | undefined> {
    if (!this.earlier) return undefined;
    const front = (await frontApp())?.pid;
    // The owner may have gone to a third app meanwhile.
    return front !== this.pid() || front === this.earlier.pid || returnTo(this.earlier);
  }

  private pid(): string | undefined {
    const processes = processesOfApp(this.app);
    return (processes.find(({ isAutomated }) => isAutomated) ?? processes[0])?.pid;
  }
}
