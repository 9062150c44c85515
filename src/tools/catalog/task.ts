import { z } from 'zod';
import { webAddressIn } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { parseOriginPattern } from '../../common/origin-pattern.ts';
import type { Permission } from '../../common/permissions.ts';
import { PERMISSIONS } from '../../common/permissions.ts';
import { readSites } from '../../common/site-list.ts';
import { clip, plural } from '../../common/text.ts';
import { isPublicSuffix } from '../../store/logins/registrable-domain.ts';
import { defineBrowserTool, text } from '../tool.ts';

const GRANTABLE = PERMISSIONS.filter((name) => name !== 'task' && name !== 'save_script');

const task = defineBrowserTool({
  name: 'task',
  description: 'Ask your user once, before you read anything, for the sites and permissions of a whole job.',
  result:
    '`started` once the owner agrees, or `ended`. `allow` names [permissions](permissions.md#one-approval-for-a-task), which then hold on `sites`. Words may be carried among those sites, and any other site asks, even to be opened. A `deny` rule still wins.',
  effect: 'acts',
  core: true,
  isUnrecorded: true,
  input: {
    action: z.enum(['start', 'end']),
    goal: z.string().trim().min(1).max(300).optional(),
    sites: z.array(z.string().max(300)).max(20).optional(),
    allow: z.array(z.string().trim().toLowerCase()).max(20).optional(),
    minutes: z.int().min(1).max(1440).default(60),
  },
  async run({ scope, tasks }, { action, goal, minutes, ...args }) {
    const standing = tasks.standingOf(scope.agent);
    if (action === 'end') return text(tasks.end(standing.task?.id) ? 'ended' : 'ended\nNo task was running.');
    if (!goal) throw new ToolError('invalid_argument', 'goal is missing. Say in a sentence what the job is.');
    const sites = sitesIn(args.sites ?? []);
    const allow = [...new Set(args.allow)].map(permissionNamed);
    const read = [...standing.hasRead].map((origin) => new URL(origin).host);
    await scope.policy.demand('task', '', {
      alwaysAsks: true,
      showsNoArguments: true,
      claims: { goal },
      facts: {
        sites: sites.join(', '),
        'without asking there': [...allow, 'carrying text among these sites'].join(', '),
        lasts: plural(minutes, 'minute'),
        'has already read': read.join(', '),
      },
    });
    tasks.start(scope.agent, { goal, sites, allow, endsAt: Date.now() + minutes * 60_000 });
    const denied = allow.filter((name) =>
      sites.some((site) => scope.policy.denies(name, webAddressIn(site)?.href ?? '')),
    );
    return text(`started${denied.length > 0 ? `\nYour user's rules still deny ${denied.join(', ')}.` : ''}`);
  },
});

/** All must fit on the card, and none may stand for everybody's sites, as `com` would. */
export function sitesIn(given: string[]): string[] {
  const { sites, refused } = readSites(given.join(', '), 'grants');
  const tooWide = sites.find((site) => isPublicSuffix(parseOriginPattern(site)?.host ?? ''));
  const problem =
    refused[0]?.problem ??
    (tooWide && `must be a site, and "${tooWide}" is the ending of many`) ??
    (sites.length === 0 ? 'is missing: name at least one, such as example.com' : undefined) ??
    (sites.join(', ').length > 480 ? 'must be short enough for your user to read: name fewer' : undefined);
  if (problem) throw new ToolError('invalid_argument', `sites ${problem}.`);
  return sites;
}

function permissionNamed(name: string): Permission {
  const permission = GRANTABLE.find((each) => each === name);
  if (permission) return permission;
  throw new ToolError('invalid_argument', `allow takes ${GRANTABLE.join(', ')}, and not "${clip(name, 40)}".`);
}

export const taskTools = [task];
