import { BoundedMap } from '../../common/bounded-map.ts';

export type Colour = [red: number, green: number, blue: number, alpha: number];

const colours = new BoundedMap<string, Colour | undefined>(1000);

export function numbersIn(text: string): number[] {
  return text.includes('auto') ? [] : (text.match(/-?[\d.]+/g) ?? []).map(Number);
}

/** A canvas turns any way of writing a colour into red, green and blue. Undefined for a pattern. */
export function colourOf(text: string): Colour | undefined {
  const known = colours.get(text);
  if (known) return known;
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbersIn(text);
  const colour: Colour | undefined = text.startsWith('rgb')
    ? [red, green, blue, alpha]
    : text.startsWith('url')
      ? undefined
      : painted(text);
  colours.set(text, colour);
  return colour;
}

function painted(fillStyle: string): Colour | undefined {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  if (!pen) return undefined;
  Object.assign(pen, { fillStyle }).fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}
