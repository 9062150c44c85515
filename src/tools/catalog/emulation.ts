import { z } from 'zod';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { presetNamed } from '../../browser/navigation/devices.ts';
import { resizeViewport } from '../../browser/navigation/viewport.ts';
import { countSheetsOutOfReach, spreadOverrides } from '../../browser/observe/override-reach.ts';
import { ToolError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { defineTool, json } from '../tool.ts';

const side = z.int().min(100).max(8000);

function canonical(problem: string, read: (text: string) => string | undefined) {
  return z
    .string()
    .trim()
    .max(100)
    .transform((text, parsing) => {
      try {
        return read(text);
      } catch {
        parsing.addIssue({ code: 'custom', message: problem, input: text });
        return z.NEVER;
      }
    });
}

const locale = canonical(
  'is not a language tag such as de-DE',
  (text) => Intl.getCanonicalLocales(text.replaceAll('_', '-'))[0],
);
/** The name stays as it was given, since Node would answer with an older one for some zones. */
const timezone = canonical(
  'is not a time zone such as Europe/Berlin',
  (timeZone) => new Intl.DateTimeFormat('en', { timeZone }) && timeZone,
);

/** Where a pretence, which is all made by script, falls short of the real thing. */
async function limitsOfPretence(context: TabContext): Promise<(string | false | undefined)[]> {
  const { colorScheme, reducedMotion, locale, timeZone, position, device, isOffline } = context.tab.overrides.current;
  const names = Object.entries({
    color_scheme: colorScheme,
    reduced_motion: reducedMotion,
    locale,
    timezone: timeZone,
    position,
    device,
    offline: isOffline || undefined,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name]) => name);
  const sheets = names.length > 0 ? await countSheetsOutOfReach(context) : 0;
  return [
    names.length > 0 &&
      !context.profile.backend?.runsScriptEarly &&
      `${names.join(', ')}: a page's first scripts, and the listeners that they add, still get the real values.`,
    sheets > 0 &&
      `media queries: ${plural(sheets, 'style sheet')} of another origin, or imported under such a query, cannot be changed.`,
    locale && 'locale: the Accept-Language header and workers do not change.',
    timeZone && 'timezone: workers keep the real one.',
    isOffline &&
      'offline: only fetch, XHR and navigator.onLine. Pages, images, scripts, sockets and workers still load.',
    device &&
      'device: no touch events, device pixel ratio or viewport meta tag. The layout is that of a desktop window of this size.',
  ];
}

const emulate = defineTool({
  name: 'emulate',
  description:
    "Set the tab's user agent (empty clears), size, device (such as iPhone 16, iPad) or surroundings. Says what the browser could not do.",
  result:
    'JSON `{user_agent, width, height, zoom, unsupported}`, and a key for each other thing that is emulated: what holds now, and a list of what the engine could not do. `reset` undoes all of it first. See [Emulation](debugging.md#emulation).',
  effect: 'acts',
  worksWithoutPage: true,
  returnsData: 'public',
  input: {
    user_agent: z
      .string()
      .max(1000)
      .regex(/^[ -~]*$/, 'not printable ASCII')
      .optional(),
    width: side.optional(),
    height: side.optional(),
    zoom: z.number().min(0.1).max(10).optional(),
    device: z.string().max(100).optional(),
    color_scheme: z.enum(['light', 'dark']).optional(),
    reduced_motion: z.boolean().optional(),
    locale: locale.optional(),
    timezone: timezone.optional(),
    latitude: z.number().min(-90).max(90).optional(),
    longitude: z.number().min(-180).max(180).optional(),
    offline: z.boolean().optional(),
    reset: z.boolean().optional(),
  },
  async run(context, args) {
    const { tab, top, scope } = context;
    const { latitude, longitude, reset } = args;
    // These go to every site that the tab loads.
    if (args.user_agent || (args.locale ?? '').length > 12) await scope.policy.demandToSend('');
    const position = latitude !== undefined && longitude !== undefined ? { latitude, longitude } : undefined;
    if (!position && (latitude ?? longitude) !== undefined)
      throw new ToolError('invalid_argument', 'A position needs both latitude and longitude. Give the other too.');
    const device = args.device === undefined ? undefined : presetNamed(args.device);
    const [emulation, overrides] = [tab.emulation, tab.overrides];
    const usual = device?.viewport ?? (reset ? emulation.ownSize : undefined);
    const { user_agent: userAgent = device?.userAgent ?? (reset ? '' : undefined), zoom = reset ? 1 : undefined } =
      args;
    const { width = usual?.width, height = usual?.height } = args;

    if (reset) overrides.stopPretending();
    overrides.pretend({
      colorScheme: args.color_scheme,
      reducedMotion: args.reduced_motion,
      locale: args.locale,
      timeZone: args.timezone,
      position,
      device,
    });
    if (args.offline !== undefined) overrides.setOffline(args.offline ? scope.agent : undefined);
    await spreadOverrides(context);

    const can = { setUserAgent: Boolean(tab.backend?.setUserAgent), zoom: Boolean(tab.backend?.setZoom) };
    if (userAgent !== undefined) await context.send((backend) => emulation.setUserAgent(backend, userAgent));
    const before = await top.current.viewport();
    if (zoom !== undefined && can.zoom) {
      await context.send((backend) => emulation.setZoom(backend, zoom));
      await top.current.nextFrame();
    }
    if (width || height) emulation.ownSize ??= { width: before.width, height: before.height };
    const size = await resizeViewport(
      context,
      width || height ? { width: width ?? before.width, height: height ?? before.height } : {},
    );
    const unsupported = [
      emulation.userAgent &&
        !can.setUserAgent &&
        "user_agent: navigator.userAgent changes, though only after each page's first scripts. The User-Agent header does not.",
      (zoom ?? 1) !== 1 && !can.zoom && 'zoom: WebDriver cannot zoom. A smaller viewport gives the same layout.',
      (size.width !== (width ?? size.width) || size.height !== (height ?? size.height)) &&
        'size: the window cannot take that size.',
      ...(await limitsOfPretence(context)),
    ];
    const now = overrides.current;
    return json({
      user_agent: (await top.current.status()).userAgent,
      ...size,
      zoom: tab.view?.zoom ?? 1,
      device: now.device?.name,
      color_scheme: now.colorScheme,
      reduced_motion: now.reducedMotion,
      locale: now.locale,
      timezone: now.timeZone,
      ...now.position,
      offline: now.isOffline || undefined,
      unsupported: unsupported.filter(Boolean),
    });
  },
});

const resize = defineTool({
  name: 'resize',
  description: 'Resize the viewport.',
  result: "JSON `{width, height}`: the viewport's real size.",
  effect: 'acts',
  worksWithoutPage: true,
  returnsData: 'public',
  input: { width: side, height: side },
  async run(context, wanted) {
    const size = await resizeViewport(context, wanted);
    const isExact = size.width === wanted.width && size.height === wanted.height;
    return json(size, ...(isExact ? [] : ['The window cannot take the size that was asked for.']));
  },
});

export const emulationTools = [emulate, resize];
