const quoteString = JSON.stringify;

/** JSON for the script's own plain data. It ignores `toJSON`, which old libraries put on every array. */
export function toJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (typeof value !== 'object' || value === null) return quoteString(value) ?? 'null';
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${quoteString(key)}:${toJson(member)}`).join(',')}}`;
}

const MAX_DEPTH = 100;

/**
 * Any value of the page's: a string bare, the rest as JSON that stops growing at about `budget` characters.
 * `asInConsole` gives up being JSON to show classes, `undefined` and `NaN`, and what the browser's own objects hold.
 */
export function formatValue(value: unknown, budget: number, asInConsole = false): string {
  if (typeof value === 'string') return value.slice(0, budget);
  if (value === undefined || typeof value === 'number' || typeof value === 'bigint') return String(value);
  let left = budget;
  const ancestors: object[] = [];

  const write = (item: unknown): string => {
    const plain = simplify(item);
    if (typeof plain !== 'object' || plain === null) {
      const isBeyondJson = asInConsole && (plain === undefined || typeof plain === 'number');
      const text = isBeyondJson
        ? String(plain)
        : toJson(typeof plain === 'string' ? plain.slice(0, Math.max(left, 0)) : plain);
      left -= text.length + 1;
      return text;
    }
    if (ancestors.includes(item as object)) return '"[circular]"';
    if (ancestors.length >= MAX_DEPTH) return '"…"';
    ancestors.push(item as object);
    left -= 2;
    const text = isList(plain)
      ? `[${members(plain, write)}]`
      : `{${members(asInConsole ? shownEntries(plain) : definedEntries(plain), writeEntry)}}`;
    ancestors.pop();
    return asInConsole ? classOf(item as object) + text : text;
  };
  const writeEntry = ([key, member]: [string, unknown]) => `${write(key)}:${write(member)}`;
  const members = <Item>(items: Iterable<Item>, writeOne: (item: Item) => string): string => {
    const parts: string[] = [];
    for (const item of items) {
      parts.push(left > 0 ? writeOne(item) : '…');
      if (parts.at(-1) === '…') break;
    }
    return parts.join(',');
  };
  return write(value);
}

function simplify(value: unknown): unknown {
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value === 'bigint' || typeof value === 'symbol' || value instanceof RegExp) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value === window) return '[window]';
  if (value instanceof Error) return errorText(value);
  if (value instanceof Element) return startTag(value);
  if (value instanceof Node) return value.nodeValue ?? value.nodeName;
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, member]) => [String(key), member]));
  return !Array.isArray(value) && 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
}

function isList(value: object): value is Iterable<unknown> {
  return (
    Symbol.iterator in value && (Array.isArray(value) || value instanceof Set || 'item' in value || 'buffer' in value)
  );
}

function definedEntries(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, member]) => member !== undefined);
}

/** The browser's own objects keep their members as getters on the prototype. */
function shownEntries(value: object): [string, unknown][] {
  const entries: [string, unknown][] = Object.entries(value);
  for (const name in Object.getPrototypeOf(value)) {
    try {
      const member = Reflect.get(value, name);
      if (member instanceof Element || (Object(member) !== member && member !== null && /[a-z]/.test(name)))
        entries.push([name, member]);
    } catch {
      // Some throw in the object's present state.
    }
  }
  return value instanceof Headers || value instanceof URLSearchParams ? [...value] : entries;
}

function classOf({ constructor: type }: object): string {
  return typeof type === 'function' && !/^(Object|Array|)$/.test(type.name) ? `${type.name} ` : '';
}

function startTag(element: Element): string {
  const attributes = ['id', 'class', 'name'].filter((name) => element.hasAttribute(name));
  return `<${[element.localName, ...attributes.map((name) => `${name}="${element.getAttribute(name)}"`)].join(' ')}>`;
}

export function errorText(thrown: unknown): string {
  return thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : formatValue(thrown, 2000);
}
