import type { Tab } from './tab.ts';

const STEPS = [0.3, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];

/** The owner's zoom for each host. The daemon stores it. */
export class Zooms {
  private readonly byHost: Map<string, number>;

  constructor(stored: Record<string, number>) {
    this.byHost = new Map(Object.entries(stored));
  }

  applyTo(tab: Tab): void {
    tab.view.zoom_level = tab.fixedZoom ?? this.byHost.get(tab.host) ?? 1;
  }

  /** One step in or out, or back to 100% for 0. */
  step(tab: Tab, direction: 1 | 0 | -1, all: Tab[]): void {
    const now = tab.view.zoom_level;
    const next =
      direction > 0 ? STEPS.find((step) => step > now + 0.01) : STEPS.filter((step) => step < now - 0.01).at(-1);
    const zoom = direction === 0 ? 1 : (next ?? now);
    tab.fixedZoom = undefined;
    tab.view.zoom_level = zoom;
    if (!tab.host) return;
    this.byHost.set(tab.host, zoom);
    tab.report({ type: 'zoom-chosen', host: tab.host, zoom });
    for (const other of all) if (other.host === tab.host) this.applyTo(other);
  }
}
