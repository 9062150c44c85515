/** The understood reasons for which the outline and WebKit differ. They still count against the share that agrees. */
interface Identity {
  role: string;
  name: string;
}

export interface Difference {
  url: string;
  ours: Identity;
  theirs: Identity;
  markup: string;
}

const isSame = (a: string, b: string) => a === b;
const isFollowedByValue = (ours: string, theirs: string) => ours !== '' && theirs.startsWith(`${ours} `);

function lacksSpaces(ours: string, theirs: string): boolean {
  return theirs.length < ours.length && theirs.replaceAll(' ', '') === ours.replaceAll(' ', '');
}

/** For native controls to which WebKit gives another role than HTML-AAM does, or none. */
const otherRole =
  (markup: RegExp, ours: string, theirs: string) =>
  (each: Difference): boolean =>
    markup.test(each.markup) &&
    each.ours.role === ours &&
    each.theirs.role === theirs &&
    [isSame, isFollowedByValue].some((fits) => fits(each.ours.name, each.theirs.name));

const otherName =
  (markup: RegExp, fits: (ours: string, theirs: string) => boolean) =>
  (each: Difference): boolean =>
    markup.test(each.markup) && each.ours.role === each.theirs.role && fits(each.ours.name, each.theirs.name);

const CAUSES: Record<string, (difference: Difference) => boolean> = {
  'WebKit calls a closed select a button': otherRole(/^<select/, 'combobox', 'button'),
  'WebKit calls a number field a textbox': otherRole(/type="number"/, 'spinbutton', 'textbox'),
  'WebKit calls a field with a datalist a textbox': otherRole(/ list=/, 'combobox', 'textbox'),
  'WebKitGTK has no native switch': otherRole(/ switch=/, 'switch', 'checkbox'),
  'ARIA has no role for a summary or a colour well': otherRole(/^<summary|type="color"/, 'button', ''),
  "WebKit adds a field's own value to the label around it": otherName(/^<(input|textarea)/, isFollowedByValue),
  'WebKit takes the aria-label of a field inside a label, not its value': otherName(
    /^<input/,
    (ours, theirs) => ours === 'Repeat 3 times' && theirs === 'Repeat Count times',
  ),
  'WebKit drops a space between the parts of a link': otherName(/^<a /, lacksSpaces),
  'WebKit takes no name from SVG text or titles': otherName(/<(svg|text)\b/, (ours, theirs) => !!ours && !theirs),
  "WebKit applies text-transform to a button's name": otherName(
    /^<button/,
    (ours, theirs) => ours.toUpperCase() === theirs,
  ),
};

export function causeOf(difference: Difference): string | undefined {
  return Object.entries(CAUSES).find(([, explains]) => explains(difference))?.[0];
}
