import { hasCode, ToolError } from '../../common/errors.ts';
import { TabClosed } from '../core/interruptions.ts';
import { refuseIfTakenOver } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { ensureOpen } from './opening-tabs.ts';

const MAX_DIALOGS_BEFORE_CLOSING = 5;

/** Closes a tab even if its page is stuck or shows dialogs, and remarks on what that took. */
export async function closeTab(context: TabContext): Promise<void> {
  const { tab, tabs, profile, scope } = context;
  const { backend } = profile;
  refuseIfTakenOver(tab, scope.agent);
  if (backend && tab.handle) {
    // Closing the backend's last tab would end the browser, and the logins with it.
    const others = tabs.of(profile).filter((other) => other !== tab);
    const spare = others.some(({ handle }) => handle) ? undefined : (others[0] ?? tabs.add(profile));
    for (let round = 0; ; round++) {
      try {
        if (spare) await ensureOpen(context.inTab(spare));
        if (tab.handle && !(await context.send((backend) => backend.close())))
          scope.remarks.push('Its page is stuck, so the window itself stays until the browser restarts.');
        break;
      } catch (error) {
        if (error instanceof TabClosed) break;
        // The first try may be what shows that the page is stuck.
        if (round === 0 && hasCode(error, 'timeout') && tab.backend?.isStuck) continue;
        if (!(error instanceof ToolError) || !tab.dialogs.open) throw error;
        if (round >= MAX_DIALOGS_BEFORE_CLOSING) {
          profile.lose(backend);
          scope.remarks.push('It opened dialogs without end, so the browser was restarted to close it.');
          break;
        }
        if (await tab.dialogs.read()) await tab.dialogs.answer({ action: 'dismiss' }, 'close_tab');
      }
    }
  }
  tabs.remove(tab);
}
