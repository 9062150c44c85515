import { stepZoom } from '../common/zoom.ts';
import type { Tab } from './tab.ts';

/** The owner's zoom for each host. The daemon stores it. */
export class Zooms {
  private readonly byHost: Map<string, number>;

  constructor(stored: Record<string, number>) {
    this.byHost = new Map(Object.entries(stored));
  }

  applyTo(tab: Tab): void {
    tab.view.zoom_level = tab.fixedZoom ?? this.byHost.get(tab.host) ?? 1;
  }

  step(tab: Tab, direction: 1 | 0 | -1, all: Tab[]): void {
    const zoom = stepZoom(tab.view.zoom_level, direction);
    tab.fixedZoom = undefined;
    tab.view.zoom_level = zoom;
    if (!tab.host) return;
    this.byHost.set(tab.host, zoom);
    tab.report({ type: 'zoom-chosen', host: tab.host, zoom });
    for (const other of all) if (other.host === tab.host) this.applyTo(other);
  }
}
