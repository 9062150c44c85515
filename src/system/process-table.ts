import { readdirSync, readFileSync } from 'node:fs';

/** A process id with its start time, since the system hands ids out again. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

interface ProcessEntry extends ProcessIdentity {
  parent: number;
  isInForeground: boolean;
}

export function identify(pid: number): ProcessIdentity | undefined {
  const entry = entryOf(pid);
  return entry && { pid, started: entry.started };
}

export function isRunning({ pid, started }: ProcessIdentity): boolean {
  return identify(pid)?.started === started;
}

/** Linux counts start times from the boot, so there they tell processes apart only within one. */
export function bootId(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  } catch {
    return '';
  }
}

export function descendantsOf(pids: number[]): ProcessIdentity[] {
  const table = allProcesses();
  const below = (parent: number): ProcessEntry[] =>
    table.filter((entry) => entry.parent === parent).flatMap((entry) => [entry, ...below(entry.pid)]);
  return pids.flatMap(below);
}

/** Those of such a name that were started with this `NAME=value` in their environment. Only Linux tells. */
export function startedWith(variable: string, name: RegExp): ProcessIdentity[] {
  if (process.platform !== 'linux') return [];
  return allProcesses().filter(({ pid }) => {
    try {
      const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'latin1');
      return name.test(read('comm')) && read('environ').split('\0').includes(variable);
    } catch {
      return false;
    }
  });
}

/** Whether this process may read its terminal. */
export function isInForeground(): boolean {
  return entryOf(process.pid)?.isInForeground ?? false;
}

function entryOf(pid: number): ProcessEntry | undefined {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(['-p', String(pid)])[0];
}

function allProcesses(): ProcessEntry[] {
  if (process.platform !== 'linux') return fromPs(['-A']);
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (fromProc(Number(name)) ?? []) : []));
}

function fromProc(pid: number): ProcessEntry | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The command's name comes before these fields, and may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z'
      ? undefined
      : { pid, parent: Number(fields[1]), started: fields[19] ?? '', isInForeground: fields[2] === fields[5] };
  } catch {
    return undefined;
  }
}

function fromPs(selection: string[]): ProcessEntry[] {
  const { stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('/bin/ps', [...selection, '-o', 'pid=,ppid=,state=,lstart='], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      timeout: 5000,
    });
  return (stdout ?? '').split('\n').flatMap((line) => {
    const [pid, parent, state, ...started] = line.trim().split(/\s+/);
    return state && !state.startsWith('Z')
      ? { pid: Number(pid), parent: Number(parent), started: started.join(' '), isInForeground: state.includes('+') }
      : [];
  });
}
