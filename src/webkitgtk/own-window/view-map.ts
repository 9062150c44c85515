import { randomUUID } from 'node:crypto';
import { VIEW_MARK, type ViewId } from '../../protocol/window/messages.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Session } from '../../webdriver/session.ts';
import type { WindowLink } from './link.ts';

const READ_MARK = `return window[Symbol.for('${VIEW_MARK}')] ?? null`;
const MARK_WAIT_MS = 1000;

/** Which of the window's views is behind each of the driver's handles. WebKit tells neither side the other's name. */
export class ViewMap {
  private readonly views = new Map<string, ViewId>();
  private readonly handles = new Map<ViewId, string>();

  constructor(
    private readonly link: WindowLink,
    private readonly session: Session,
  ) {}

  viewOf(handle: string): ViewId | undefined {
    return this.views.get(handle);
  }

  handleOf(view: ViewId | undefined): string | undefined {
    return view === undefined ? undefined : this.handles.get(view);
  }

  remove(view: ViewId): void {
    this.views.delete(this.handles.get(view) ?? '');
    this.handles.delete(view);
  }

  /** Nearly always there is one new handle and one new view. Where there are more, each page is asked. */
  async pair(handles: string[]): Promise<void> {
    const newHandles = () => handles.filter((handle) => !this.views.has(handle));
    if (newHandles().length === 0) return;
    const all = await this.link.call('views');
    const newViews = () => all.filter((view) => !this.handles.has(view));
    const pairLast = () => {
      const [[handle, otherHandle], [view, otherView]] = [newHandles(), newViews()];
      if (handle && view && !otherHandle && !otherView) this.add(handle, view);
    };
    pairLast();
    if (newHandles().length === 0) return;
    const marks = new Map<unknown, ViewId>(newViews().map((view) => [randomUUID(), view]));
    await Promise.allSettled([...marks].map(([mark, view]) => this.link.call('mark', view, String(mark))));
    for (const handle of newHandles()) {
      if (this.views.has(handle) || this.session.isStalled(handle)) continue;
      const reading = this.session.run({ handle, frames: [] }, (driver) => driver.executeScript(READ_MARK, []));
      const view = (await settlesWithin(reading, MARK_WAIT_MS)) && marks.get(await reading.catch(() => null));
      if (view && !this.handles.has(view)) this.add(handle, view);
      pairLast();
    }
  }

  private add(handle: string, view: ViewId): void {
    this.views.set(handle, view);
    this.handles.set(view, handle);
  }
}
