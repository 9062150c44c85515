/** What the daemon and a script's thread say to each other. */

export const SCRIPT_LIMITS = { computingMs: 10_000, memoryMb: 64, calls: 2000, minutes: 10 };

export interface ScriptStart {
  source: string;
  argsJson: string;
  tools: string[];
}

export interface StepReply {
  text: string;

  dataJson: string | undefined;
  error?: { code: string; verdict: string | undefined };
}

interface Progress {
  /** What it has logged since its last message. */
  logged: string[];
  /** The numbers of the steps whose answers it has read since then. */
  read: number[];
}

export interface StepRequest extends Progress {
  type: 'step';
  tool: string;
  argsJson: string;
  line: number | undefined;
}

export interface ScriptFailure {
  cause: 'syntax' | 'thrown' | 'computing' | 'memory' | 'misuse';
  message: string;
  line?: number | undefined;
  /** The step whose error it is. */
  step?: number | undefined;
}

export interface ScriptEnd extends Progress {
  type: 'end';
  /** Undefined if it returned nothing. */
  json?: string | undefined;
  failure?: ScriptFailure | undefined;
}
