import type { DownloadList } from '../../store/library/download-list.ts';
import type { CallScope } from '../core/call-scope.ts';

type Track = DownloadList['track'];

/** The owner's download goes on beside whatever they do next in the tab, and ends only by the list's own Cancel. */
export function transferSignal({ agent, signal }: CallScope): AbortSignal {
  return agent.isOwner ? new AbortController().signal : signal;
}

/** Lists a download while it arrives, and gives its path. */
export async function trackTransfer(
  scope: CallScope,
  transfer: Parameters<Track>[0],
  save: Parameters<Track>[2],
): Promise<string> {
  const saving = scope.downloads.list.track(transfer, transferSignal(scope), save);
  if (scope.agent.isOwner) await scope.standAside('downloading', () => saving);
  return saving;
}
