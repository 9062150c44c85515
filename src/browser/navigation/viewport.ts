import type { Size } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import type { Page } from '../core/tab-channel.ts';

const RESIZE_WAIT_MS = 1000;

/** Gives the size that the viewport really has. */
export async function resizeViewport(
  page: Page,
  wanted: Partial<Record<keyof Size, number | undefined>>,
): Promise<Size> {
  const { top, scope } = page;
  const before = await top.current.viewport();
  const { width = before.width, height = before.height } = wanted;
  if (width === before.width && height === before.height) return before;
  const watch = await page.startWatch({ compareOutlines: false });
  await resizeWindow(page, { width, height }, before);
  const hasChanged = async () => {
    await top.current.nextFrame();
    const now = await top.current.viewport();
    return now.width !== before.width || now.height !== before.height;
  };
  await poll(hasChanged, RESIZE_WAIT_MS, scope.signal);
  await watch.settle();
  return top.current.viewport();
}

async function resizeWindow(page: Page, { width, height }: Size, before: Size): Promise<void> {
  const { tabStrip } = page.browser.abilities;
  if (tabStrip) {
    const scale = page.tab.shown?.scale ?? 1;
    const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
    return page.withHandle((handle) => tabStrip.resize(handle, size));
  }
  // WebDriver sizes the window, so the browser's own bars are added.
  const outer = await page.command((driver) => driver.getWindowRect());
  await page.command((driver) =>
    driver.setWindowRect(null, null, width + outer.width - before.width, height + outer.height - before.height),
  );
}
