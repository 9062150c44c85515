import { z } from 'zod';
import { emulationOf } from '../../browser/core/emulation.ts';
import { resizeViewport } from '../../browser/navigation/viewport.ts';
import { defineTool, json } from '../tool.ts';

const side = z.int().min(100).max(8000);

const emulate = defineTool({
  name: 'emulate',
  description: "Set the tab's user agent (empty clears), viewport size or zoom. Says what the browser could not do.",
  result:
    'JSON `{user_agent, width, height, zoom, unsupported}`: what holds now, and a list of what the engine could not do.',
  effect: 'acts',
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
  },
  async run(context, { user_agent, width, height, zoom }) {
    const { tab } = context;
    const emulation = emulationOf(tab);
    const can = { setUserAgent: Boolean(tab.backend?.setUserAgent), zoom: Boolean(tab.backend?.setZoom) };
    if (user_agent !== undefined) await context.send((backend) => emulation.setUserAgent(backend, user_agent));
    const before = await context.top.current.viewport();
    if (zoom !== undefined && can.zoom) {
      await context.send((backend) => emulation.setZoom(backend, zoom));
      await context.top.current.nextFrame();
    }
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
    ];
    const { userAgent } = await context.top.current.status();
    return json({
      user_agent: userAgent,
      ...size,
      zoom: tab.view?.zoom ?? 1,
      unsupported: unsupported.filter(Boolean),
    });
  },
});

const resize = defineTool({
  name: 'resize',
  description: 'Resize the viewport.',
  result: "JSON `{width, height}`: the viewport's real size.",
  effect: 'acts',
  returnsData: 'public',
  input: { width: side, height: side },
  async run(context, wanted) {
    const size = await resizeViewport(context, wanted);
    const isExact = size.width === wanted.width && size.height === wanted.height;
    return json(size, ...(isExact ? [] : ['The window cannot take the size that was asked for.']));
  },
});

export const emulationTools = [emulate, resize];
