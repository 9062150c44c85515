import { z } from 'zod';
import { unlessInterrupted } from '../../browser/core/interruptions.ts';
import { permissionFor } from '../../browser/core/tab-dialogs.ts';
import { reportAfterDialog } from '../../browser/perform.ts';
import { looksLikeCredential } from '../../common/redact.ts';
import { webOriginOf } from '../../common/site.ts';
import { defineTool } from '../tool.ts';

const MAX_EVENTS = 10;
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
  sendsWords: ({ prompt_text: text }) => Boolean(text),
  input: {
    action: z.enum(['accept', 'dismiss']).optional(),
    prompt_text: z.string().max(10_000).optional(),
    apply_to: z.enum(['next', 'all']).optional(),
    clear: z.boolean().optional(),
  },
  async plainTexts(context, { prompt_text: answer = '' }) {
    const question = context.tab.dialogs.open?.text;
    return question === undefined || looksLikeCredential(question) ? [] : [answer];
  },
  async run(context, { action, prompt_text: promptText, apply_to: applyTo = 'next', clear }) {
    const { tab } = context;
    const { policy } = context.scope;
    const dialogs = tab.dialogs;
    await unlessInterrupted(context.top.current.ping());
    const { open } = dialogs;
    if (clear) {
      dialogs.setPolicy(undefined);
      dialogs.answered.clear();
    }
    if (action) {
      const setsPolicy = !open || applyTo === 'all';
      await policy.demandToAct(tab.site);
      if (policy.guardsWords) for (const site of tab.sites) await policy.demandToSend(site);
      const permission = permissionFor(action, setsPolicy ? undefined : open);
      const isByRule = policy.allows(permission, tab.site);
      const site = tab.sites.find((each) => policy.denies(permission, each)) ?? tab.site;
      await policy.demand(permission, site, {
        ...(open && { claims: { [open.type]: open.text } }),
        ...(setsPolicy && {
          facts: { covers: `${applyTo === 'all' ? 'every' : 'the next'} dialog of this site in this tab` },
        }),
      });
      const allowedOn = isByRule && !policy.guardsWords && !policy.hasTask ? undefined : webOriginOf(tab.site)?.origin;
      if (setsPolicy) dialogs.setPolicy({ action, applyTo, promptText, allowedOn });
    }
    if (action && open) await context.send(() => dialogs.answer({ action, promptText }, 'the agent'));
    const report = action && open ? await reportAfterDialog(context) : undefined;
    const { open: shown, policy: dialogPolicy } = dialogs;
    const events = dialogs.answered.entries.filter((event) => policy.admits(event.site)).slice(-MAX_EVENTS);
    const state = {
      open: shown ? { type: shown.type, text: shown.text } : null,
      policy: dialogPolicy ? { action: dialogPolicy.action, apply_to: dialogPolicy.applyTo } : null,
      events: events.map(({ type, text, answer, by }) => ({ type, text, answer, by })),
    };
    return { data: state, report };
  },
});

export const dialogTools = [dialog];
