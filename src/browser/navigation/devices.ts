/** The presets of `emulate`. Sizes are in CSS pixels, and a viewport is about what Safari's bars leave of the screen. */
import { ToolError } from '../../common/errors.ts';
import type { Device } from '../../protocol/page/overrides.ts';

interface Preset extends Device {
  userAgent: string;
  viewport: { width: number; height: number };
}

const ENGINE = 'AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0';
const PHONE = {
  platform: 'iPhone',
  userAgent: `Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) ${ENGINE} Mobile/15E148 Safari/604.1`,
};
const TABLET = {
  platform: 'iPad',
  userAgent: `Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) ${ENGINE} Mobile/15E148 Safari/604.1`,
};

function preset(name: string, kind: typeof PHONE, width: number, height: number, visibleHeight: number): Preset {
  return { name, ...kind, screen: { width, height }, viewport: { width, height: visibleHeight } };
}

const PRESETS = [
  preset('iPhone SE', PHONE, 375, 667, 553),
  preset('iPhone 14', PHONE, 390, 844, 664),
  preset('iPhone 15', PHONE, 393, 852, 659),
  preset('iPhone 16', PHONE, 393, 852, 659),
  preset('iPhone 16 Pro Max', PHONE, 440, 956, 763),
  preset('iPad mini', TABLET, 744, 1133, 1059),
  preset('iPad', TABLET, 820, 1180, 1106),
  preset('iPad Pro', TABLET, 1024, 1366, 1292),
];

export function presetNamed(name: string): Preset {
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');
  const found = PRESETS.find((each) => plain(each.name) === plain(name));
  if (found) return found;
  throw new ToolError(
    'invalid_argument',
    `There is no such device. Choose from ${PRESETS.map((each) => each.name).join(', ')}.`,
  );
}
