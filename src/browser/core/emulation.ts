import type { TabBackend } from '../../engine/tab-backend.ts';

/** The user agent and zoom that an agent has asked for in one tab. They are applied again after a restart. */
export class Emulation {
  private wanted: { userAgent?: string | undefined; zoom?: number | undefined } = {};

  /** The viewport as it was before `emulate` first changed it. */
  ownSize: { width: number; height: number } | undefined;

  get userAgent(): string | undefined {
    return this.wanted.userAgent;
  }

  /** An empty text goes back to the browser's own. Where the backend cannot set it, the page script does what it can. */
  async setUserAgent(backend: TabBackend, userAgent: string): Promise<void> {
    await backend.setUserAgent?.(userAgent || null);
    this.wanted.userAgent = userAgent || undefined;
  }

  async setZoom(backend: TabBackend, zoom: number): Promise<void> {
    await backend.setZoom?.(zoom);
    this.wanted.zoom = zoom;
  }

  async applyAgain(backend: TabBackend): Promise<void> {
    const { userAgent, zoom } = this.wanted;
    if (userAgent) await backend.setUserAgent?.(userAgent);
    if (zoom) await backend.setZoom?.(zoom);
  }

  inherit(opener: Emulation): void {
    this.wanted.userAgent ??= opener.userAgent;
  }

  /** The owner has chosen another. */
  forgetZoom(): void {
    this.wanted.zoom = undefined;
  }
}
