import type { Size } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import type { TabContext } from '../core/tab-channel.ts';

const RESIZE_WAIT_MS = 1000;

/** Gives the size that the viewport really has. */
export async function resizeViewport(
  context: TabContext,
  wanted: Partial<Record<keyof Size, number | undefined>>,
): Promise<Size> {
  const { top, scope } = context;
  const before = await top.current.viewport();
  const { width = before.width, height = before.height } = wanted;
  if (width === before.width && height === before.height) return before;
  const watch = await context.startWatch({ compareOutlines: false });
  await resizeWindow(context, { width, height }, before);
  const hasChanged = async () => {
    await top.current.nextFrame();
    const now = await top.current.viewport();
    return now.width !== before.width || now.height !== before.height;
  };
  await poll(hasChanged, RESIZE_WAIT_MS, scope.signal);
  await watch.settle();
  return top.current.viewport();
}

async function resizeWindow(context: TabContext, { width, height }: Size, before: Size): Promise<void> {
  const { tabStrip } = context.browser.abilities;
  if (tabStrip) {
    const scale = context.tab.view?.scale ?? 1;
    const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
    return context.withHandle((handle) => tabStrip.resize(handle, size));
  }
  // WebDriver sizes the window, so the browser's own bars are added.
  const outer = await context.command((driver) => driver.getWindowRect());
  await context.command((driver) =>
    driver.setWindowRect(null, null, width + outer.width - before.width, height + outer.height - before.height),
  );
}
