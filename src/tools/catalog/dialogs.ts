import { z } from 'zod';
import { answerDialog, permissionFor, possibleSites } from '../../browser/core/dialogs.ts';
import { unlessInterrupted } from '../../browser/core/interruptions.ts';
import { gatherEvidence } from '../../browser/observe/evidence.ts';
import { looksLikeCredential } from '../../common/redact.ts';
import { webOriginOf } from '../../common/site.ts';
import { defineTool, json } from '../tool.ts';

const MAX_EVENTS = 10;
const MAX_EVIDENCE_CHARS = 1200;

const dialog = defineTool({
  name: 'dialog',
  description:
    'Answer the open alert, confirm or prompt. With none open, set the answer for coming ones. clear drops that policy.',
  result:
    'JSON `{open, policy, events}`, then evidence of what the answer led to. Accepting a confirm or prompt needs `dialog_accept`. `apply_to: all` also sets the policy after answering. `clear` forgets the events too.',
  effect: 'acts',
  core: true,
  page: 'leaves',
  returnsData: 'private',
  typed: ['prompt_text'],
  input: {
    action: z.enum(['accept', 'dismiss']).optional(),
    prompt_text: z.string().max(10_000).optional(),
    apply_to: z.enum(['next', 'all']).optional(),
    clear: z.boolean().optional(),
  },
  async plainTexts({ context }, { prompt_text: answer = '' }) {
    const question = context.tab.dialog?.text;
    return question === undefined || looksLikeCredential(question) ? [] : [answer];
  },
  async run({ context, scope }, { action, prompt_text: promptText, apply_to: applyTo = 'next', clear }) {
    const { tab } = context;
    const { policy } = scope;
    await unlessInterrupted(context.top.current.ping());
    const open = tab.dialog;
    if (clear) {
      tab.dialogPolicy = undefined;
      tab.dialogs.clear();
    }
    if (action) {
      const setsPolicy = !open || applyTo === 'all';
      await policy.demandToAct(tab.site);
      const permission = permissionFor(action, setsPolicy ? undefined : open);
      const isByRule = policy.allows(permission, tab.site);
      const site = possibleSites(tab).find((each) => policy.denies(permission, each)) ?? tab.site;
      await policy.demand(permission, site, {
        ...(open && { claims: { [open.type]: open.text } }),
        ...(setsPolicy && {
          facts: { covers: `${applyTo === 'all' ? 'every' : 'the next'} dialog of this site in this tab` },
        }),
      });
      if (setsPolicy)
        tab.dialogPolicy = {
          action,
          applyTo,
          promptText,
          allowedOn: isByRule ? undefined : webOriginOf(tab.site)?.origin,
        };
    }
    let evidence: string[] = [];
    if (action && open) {
      await context.withSession((session) => answerDialog(session, tab, { action, promptText }, 'the agent'));
      const watch = await unlessInterrupted(context.resumeWatch());
      if (watch) evidence = await gatherEvidence(watch, MAX_EVIDENCE_CHARS);
    }
    const { dialog: shown, dialogPolicy } = tab;
    const events = tab.dialogs.entries.filter((event) => policy.admits(event.page)).slice(-MAX_EVENTS);
    const state = {
      open: shown ? { type: shown.type, text: shown.text } : null,
      policy: dialogPolicy ? { action: dialogPolicy.action, apply_to: dialogPolicy.applyTo } : null,
      events: events.map(({ type, text, answer, by }) => ({ type, text, answer, by })),
    };
    return json(state, ...(evidence.length > 0 ? [evidence.join('\n')] : []));
  },
});

export const dialogTools = [dialog];
