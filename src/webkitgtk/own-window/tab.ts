import { readFile, rm } from 'node:fs/promises';
import { parseUrl } from '../../common/address.ts';
import type { CommandOptions, Dialog, Sending } from '../../engine/tab-backend.ts';
import type { Modifier, PointerStep } from '../../protocol/page/input.ts';
import type { Overrides } from '../../protocol/page/overrides.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { Region, ShownDialog, ViewId } from '../../protocol/window/messages.ts';
import { loadSharp, type Size, toPng } from '../../system/images.ts';
import type { Command } from '../../webdriver/session.ts';
import { type Connection, WebDriverTab } from '../../webdriver/tab.ts';
import type { WindowLink } from './link.ts';

/** What the window has told of one tab, and the way to its view. */
export interface WindowSide {
  link: WindowLink;
  /** Waits a while for a new tab to be paired with its view. */
  view(handle: string): Promise<ViewId>;
  isPaired(handle: string): boolean;
  factsOf(handle: string): { dialog?: ShownDialog | undefined; scale?: number };
  /** A tab behind another draws nothing unless it is kept awake. */
  wake(handle: string): Promise<void>;
  /** A free path for a file that the window writes. */
  scratchPath(): string;
}

/** The commands that our own window does better than WebDriver, or that WebDriver lacks. */
export class OwnWindowTab extends WebDriverTab {
  constructor(
    private readonly window: Connection & WindowSide,
    handle: string,
    options?: CommandOptions,
  ) {
    super(window, handle, options);
  }

  override async setUp(isInFront: boolean): Promise<void> {
    if (isInFront) await this.window.link.call('bringToFront', await this.view());
  }

  /** Works whatever the page is doing. */
  override async close(): Promise<boolean> {
    if (!this.window.isPaired(this.handle)) return super.close();
    await this.window.link.call('close', await this.view());
    return true;
  }

  override async resizeViewport({ width, height }: Size): Promise<void> {
    const { scale } = this;
    await this.window.link.call('resize', await this.view(), Math.ceil(width * scale), Math.ceil(height * scale));
  }

  /** The driver takes the window's pixels, whatever the zoom. */
  override sendPointer(steps: PointerStep[], held: Modifier[], sending: Sending): Promise<void> {
    const { scale } = this;
    const scaled = steps.map((step) =>
      step.type === 'move' ? { ...step, x: step.x * scale, y: step.y * scale } : step,
    );
    return super.sendPointer(scaled, held, sending);
  }

  override async shows(address: string): Promise<boolean> {
    const shown = await this.window.link.call('shownAddress', await this.view());
    return parseUrl(shown)?.origin === parseUrl(address)?.origin;
  }

  override async dialog(): Promise<Dialog | undefined> {
    return this.window.factsOf(this.handle).dialog;
  }

  override async answerDialog(_: Dialog, accepts: boolean, promptText: string | undefined): Promise<boolean> {
    await this.window.link.call('answerDialog', await this.view(), accepts, promptText ?? null);
    return true;
  }

  override screenshot(): Promise<Buffer> {
    return this.paint('viewport');
  }

  async paint(region: Region): Promise<Buffer> {
    const painting = this.window.link.call('snapshot', await this.view(), region);
    const [{ bytes, ...size }] = await Promise.all([painting, loadSharp()]);
    return toPng(bytes, size);
  }

  async print(): Promise<Buffer> {
    const path = this.window.scratchPath();
    try {
      await this.window.link.call('print', await this.view(), path);
      return await readFile(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  async setOverrides(overrides: Overrides): Promise<void> {
    const isMocked = overrides.mocks.length > 0 || overrides.isOffline;
    await this.window.link.call(
      'setOverrides',
      await this.view(),
      overrides.version && JSON.stringify(overrides),
      isMocked,
    );
  }

  async setUserAgent(userAgent: string | null): Promise<void> {
    await this.window.link.call('setUserAgent', await this.view(), userAgent);
  }

  async setZoom(zoom: number): Promise<void> {
    await this.window.link.call('setZoom', await this.view(), zoom);
  }

  protected override async run<Result>(command: Command<Result>, frames?: FrameKey[]): Promise<Result> {
    await this.window.wake(this.handle);
    return super.run(command, frames);
  }

  private get scale(): number {
    return this.window.factsOf(this.handle).scale ?? 1;
  }

  private view(): Promise<ViewId> {
    return this.window.view(this.handle);
  }
}
