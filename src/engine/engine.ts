import type { BrowserRecord } from '../store/browser-record.ts';
import type { Paths } from '../store/paths.ts';
import type { Settings } from '../store/settings-schema.ts';
import type { Session } from '../webdriver/session.ts';
import type { Driver } from '../webdriver/webdriverio-client.ts';
import type { Abilities } from './backend.ts';

/** How a driver behaves. Code asks for these, never for the engine's name. */
export interface Traits {
  /** A second command may be sent while one hangs. */
  overlapsCommands: boolean;
  /** Input is dropped while the window lacks the focus. */
  inputNeedsFocus: boolean;
  /** A download raises a native prompt that stalls the session. */
  stallsOnDownloads: boolean;
}

/** What a driver that the daemon starts itself runs in. */
export interface DriverEnvironment {
  env: NodeJS.ProcessEnv;
  capabilities?: object;
  abilities?(session: Session): Abilities;
  /** Settles if something that the browser depends on ends. */
  failed?: Promise<void>;
  /** What the browser prints as it gives up, where the driver would go on waiting for it. */
  fatalOutput?: RegExp;
  close(): Promise<void>;
}

export interface Prerequisite {
  name: string;
  /** The cause and the fix, if it isn't met. */
  problem?: string | undefined;
  detail?: string | undefined;
}

export interface Engine {
  traits: Traits;
  /** Undefined to take whichever browser the driver has. */
  browserName: string | undefined;
  /** Whether a hub, which has several browsers, needs this name instead. */
  nameOnGrid: string;
  driverPath(settings: Settings): string | undefined;
  driverArgs(port: number): string[];
  /** Throws if the settings ask for something that this engine can never do. */
  validate(settings: Settings): void;
  prerequisites(settings: Settings): Prerequisite[];
  /** Creates a session in place of webdriverio, with a driver on this machine. */
  connect?(url: URL, capabilities: object): Promise<Driver>;
  prepare(settings: Settings, paths: Paths, record: BrowserRecord): Promise<DriverEnvironment>;
  /** The cause and the fix for a session that was not created, where the driver's message tells. */
  explain(message: string): string | undefined;
}

export function driverPrerequisite(settings: Settings, found: string | undefined, otherwise: string): Prerequisite {
  const missing = settings.driver_path ? `${settings.driver_path} is not a program; correct --driver-path.` : otherwise;
  return { name: 'driver', detail: found, problem: found ? undefined : missing };
}
