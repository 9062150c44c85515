import { orRefusal } from '../common/errors.ts';
import { clip, quote } from '../common/text.ts';
import { openExternally } from './navigation/external-links.ts';
import { meetGestureNeeds } from './navigation/gesture-needs.ts';
import { lostToFullDisk } from './navigation/held-downloads.ts';
import { loginHooksOf } from './navigation/login-hooks.ts';
import { noteIfPosted } from './navigation/reposting.ts';
import type { ActionWatch } from './observe/action-watch.ts';
import { type Evidence, gatherEvidence } from './observe/evidence.ts';
import { logsOf } from './observe/tab-logs.ts';
import { describePageTools } from './page-tools/evidence.ts';
import { downloadsOf } from './state/action-downloads.ts';

/** The end of every action: evidence of what it did, with each feature's part in it. */
export async function finishAction(watch: ActionWatch, budget: number): Promise<Evidence> {
  const { context, before } = watch;
  const evidence = await gatherEvidence(watch, budget, {
    afterSettling: async () => (await loginHooksOf(context)?.afterAction(watch)) ?? false,
    gestureNeeds: () => meetGestureNeeds(watch),
    async downloads() {
      const lost = lostToFullDisk(watch);
      const lines = lost ? [lost.message] : [];
      for (const { name, save } of downloadsOf(watch)) {
        const saving = save().then((path) => `download: ${path}`);
        lines.push(await orRefusal(`download of ${quote(clip(name, 100))}:`, saving));
      }
      return lines;
    },
    async externalLinks() {
      const [url] = logsOf(context.tab).externalLinks.since(before.counts.externalLinks);
      return url === undefined ? [] : [await orRefusal(`link to ${clip(url, 100)}:`, openExternally(context, url))];
    },
    pageTools: () => describePageTools(watch),
  });
  // Only input has an outline to compare.
  if (before.outline) noteIfPosted(watch);
  return evidence;
}
