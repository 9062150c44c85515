export type Fault =
  /** A dialog is in the way, and the command was not run. */
  | 'dialog'
  | 'no-dialog'
  | 'tab-gone'
  | 'frame-gone'
  | 'browser-gone'
  | 'tab-stuck'
  | 'browser-stuck'
  /** The backend turned to another tab in mid-command, so the command may have reached that one. */
  | 'tab-switched'
  | 'other';

/** Why a backend could not run a command. `TabChannel` words it for the agent. */
export class BackendError extends Error {
  constructor(
    readonly fault: Fault,
    message: string,
    /** The tab that the fault is about, which may be another than the one asked for. */
    readonly handle?: string,
  ) {
    super(message);
  }
}

export function hasFault(error: unknown, ...faults: Fault[]): error is BackendError {
  return error instanceof BackendError && faults.includes(error.fault);
}
