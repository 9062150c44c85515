import type { Tool } from '../tool.ts';
import { dialogTools } from './dialogs.ts';
import { emulationTools } from './emulation.ts';
import { fileTools } from './files.ts';
import { flowTools } from './flow.ts';
import { inspectingTools } from './inspecting.ts';
import { libraryTools } from './library.ts';
import { logTools } from './logs.ts';
import { mockingTools } from './mocking.ts';
import { navigationTools } from './navigation.ts';
import { outputTools } from './output.ts';
import { pageToolTools } from './page-tools.ts';
import { pointerTools } from './pointer.ts';
import { readingTools } from './reading.ts';
import { recordingTools } from './recording.ts';
import { scriptingTools } from './scripting.ts';
import { stateTools } from './state.ts';
import { tableTools } from './tables.ts';
import { tabTools } from './tabs.ts';
import { taskTools } from './task.ts';
import { typingTools } from './typing.ts';

/** @public The generated reference has a section for each. */
export const FAMILIES: Record<string, Tool[]> = {
  Navigation: navigationTools,
  Tabs: tabTools,
  Reading: [...readingTools, ...tableTools],
  Inspecting: inspectingTools,
  Pointer: pointerTools,
  'Keys and forms': typingTools,
  Dialogs: dialogTools,
  Flow: [...flowTools, ...taskTools, ...recordingTools],
  Output: outputTools,
  Files: fileTools,
  'Bookmarks and history': libraryTools,
  Scripts: scriptingTools,
  'Page tools': pageToolTools,
  Logs: logTools,
  'Cookies and storage': stateTools,
  'Emulation and mocks': [...emulationTools, ...mockingTools],
};

export function catalog(set: 'core' | 'all'): Tool[] {
  return Object.values(FAMILIES)
    .flat()
    .filter((tool) => set === 'all' || tool.core);
}
