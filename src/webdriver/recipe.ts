import type { Backend } from '../engine/backend.ts';
import type { Engine, Prerequisite } from '../engine/engine.ts';
import type { Paths } from '../store/disk/paths.ts';
import type { BrowserRecord } from '../store/records/browser-record.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import type { DriverServer, ProcessEnvironment } from './driver-server.ts';
import type { Session } from './session.ts';

/** What sets one WebDriver browser apart from the others. `webDriverEngine` makes an engine of it. */
export interface DriverRecipe extends Omit<Engine, 'launch'> {
  /** A second command may be sent while one hangs. */
  overlapsCommands: boolean;
  /** Undefined to take whichever browser the driver has. */
  browserName: string | undefined;
  /** For a driver at `--webdriver-url`, which may be a hub with several browsers. */
  nameOnGrid: string;
  driverPath(settings: Settings): string | undefined;
  driverArgs(port: number): string[];

  prepare(settings: Settings, paths: Paths, record: BrowserRecord): Promise<DriverEnvironment>;
  /** The cause and the fix for a session that was not created, where the driver's message tells. */
  explain(message: string): string | undefined;
}

export interface DriverEnvironment extends ProcessEnvironment {
  /** For a browser that can do more than plain WebDriver. */
  createBackend?(session: Session, server: DriverServer): Backend;
}

export function driverPrerequisite(settings: Settings, found: string | undefined, otherwise: string): Prerequisite {
  const missing = settings.driver_path ? `${settings.driver_path} is not a program; correct --driver-path.` : otherwise;
  return { name: 'driver', detail: found, problem: found ? undefined : missing };
}
