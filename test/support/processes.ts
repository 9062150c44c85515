/** What Linux says of the processes that a test started. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Home } from './daemon.ts';

/** Found by the scratch home in their environment, which orphans keep too. */
export function processesOf(home: Home) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      if (!variables.includes(`MCP_BROWSER_HOME=${home.state}`)) return [];
      const env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s)));
      return { pid: Number(pid), name: readFileSync(`/proc/${pid}/comm`, 'utf8').trim(), env };
    } catch {
      return [];
    }
  });
}

/** What each of its descriptors stands for. */
export function openFiles(pid: number | undefined): string[] {
  return readdirSync(`/proc/${pid}/fd`).map((file) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${file}`);
    } catch {
      return 'closed meanwhile';
    }
  });
}

/** The addresses, as the kernel writes them, on which a process listens for TCP. */
export function listeningAddresses(pid: number | undefined): string[] {
  const open = openFiles(pid);
  return readdirSync(`/proc/${pid}/net`)
    .filter((table) => /^tcp6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/${pid}/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && open.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1]?.split(':')[0] ?? '');
}
