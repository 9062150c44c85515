/** Clipboard events with data of their own. The owner's clipboard is neither read nor written. */
import { watchReading } from './transfers.ts';

export function sendClipboardEvent(
  target: Element,
  type: 'copy' | 'paste',
  content: Record<string, string>,
): { data: DataTransfer; wasPrevented: boolean; wasRead: () => boolean } {
  const data = new DataTransfer();
  for (const [format, value] of Object.entries(content)) data.setData(format, value);
  const wasRead = watchReading(data);
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true, clipboardData: data });
  return { data, wasPrevented: !target.dispatchEvent(event), wasRead };
}
