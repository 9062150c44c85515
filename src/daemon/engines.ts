import type { EngineName } from '../common/engines.ts';
import type { Engine } from '../engine/engine.ts';
import { safari, safariPreview } from '../safari/engines.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { minibrowser } from '../webkitgtk/minibrowser.ts';
import { missingForOwnWindow, webkitgtk } from '../webkitgtk/own-window/engine.ts';

const ENGINES: Record<EngineName, Engine> = { safari, 'safari-preview': safariPreview, webkitgtk, minibrowser };

/** The engine that will run, and the reason if it is not the one that the settings name. */
export function chooseEngine(settings: Settings): { engine: Engine; fallback?: string } {
  if (settings.engine !== 'webkitgtk' || process.platform !== 'linux') return { engine: ENGINES[settings.engine] };
  // Our own window can't be started on another machine.
  if (settings.webdriver_url) return { engine: minibrowser };
  const missing = missingForOwnWindow(settings);
  return missing ? { engine: minibrowser, fallback: `Using minibrowser, since ${missing}.` } : { engine: webkitgtk };
}
