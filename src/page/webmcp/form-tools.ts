/** Forms with `toolname` and `tooldescription`. They are looked for when asked about, so nothing observes the page. */

import { looksLikeCredential, MASK } from '../../common/redact.ts';
import { TOOL_NAME, type ToolAnswer } from '../../protocol/page/tools.ts';
import { nextTask } from '../clock.ts';
import { shownValue } from '../dom/passwords.ts';
import { queryAll } from '../dom/tree.ts';
import { controlsOf, invalidFields, isSubmitButton } from '../input/forms.ts';
import { toJson } from '../json.ts';
import { listen } from '../natives.ts';
import { domError } from './arguments.ts';
import { runWithToolEvents } from './events.ts';
import { propertiesOf } from './form-fields.ts';
import { answerFromValue, newKey, type OfferedTool, parseJson, toolAnswer } from './offered-tool.ts';

const TOOL_FORMS = 'form[toolname][tooldescription]';
const MAX_FORMS = 500;
const MAX_SHOWN_VALUES = 200;

/** A field named "getAttribute" or "requestSubmit" hides the form's own member of that name. */
const { getAttribute, getRootNode } = Element.prototype;
const { requestSubmit } = HTMLFormElement.prototype;

interface FormTool extends OfferedTool {
  /** For the page's own `executeTool`. */
  invoke(input: object, signal: AbortSignal): Promise<unknown>;
}

type FormOutcome = { response: unknown } | ToolAnswer;

/** A form whose definition has changed is another registration. */
let known = new Map<HTMLFormElement, { key: string; definition: string }>();

function attribute(form: Element, name: string): string {
  return getAttribute.call(form, name) ?? '';
}

function isTool(form: Element): form is HTMLFormElement {
  return TOOL_NAME.test(attribute(form, 'toolname')) && attribute(form, 'tooldescription') !== '' && form.isConnected;
}

/** Cheap enough for every status: it searches no shadow roots, and knows their forms once they were listed. */
export function formToolNames(): string[] {
  if (!isSecureContext) return [];
  const forms = [...document.querySelectorAll(TOOL_FORMS), ...known.keys()];
  return forms.filter(isTool).map((form) => attribute(form, 'toolname'));
}

function submitterOf(form: HTMLFormElement): HTMLButtonElement | undefined {
  return controlsOf(form).find(isSubmitButton) as HTMLButtonElement | undefined;
}

function purposeOf(form: HTMLFormElement) {
  const sending = (name: string) => submitterOf(form)?.getAttribute(`form${name}`) ?? attribute(form, name);
  const action = sending('action');
  return {
    name: attribute(form, 'toolname'),
    title: attribute(form, 'tooltitle'),
    description: attribute(form, 'tooldescription'),
    form: {
      // Resolved, since a `base` element can send the same attribute elsewhere.
      action: action && Object.assign(document.createElement('a'), { href: action }).href,
      method: sending('method').toLowerCase() || 'get',
      submits: getAttribute.call(form, 'toolautosubmit') !== null,
    },
  };
}

function definitionOf(form: HTMLFormElement): string {
  const properties = [...propertiesOf(form)];
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries(properties.map(([name, { schema }]) => [name, schema])),
    required: properties.filter(([, { isRequired }]) => isRequired).map(([name]) => name),
  };
  return toJson({ ...purposeOf(form), inputSchema });
}

export function formTools(): FormTool[] {
  const before = known;
  known = new Map();
  const forms = isSecureContext ? queryAll(TOOL_FORMS).filter(isTool).slice(0, MAX_FORMS) : [];
  return forms.map((form) => {
    const name = attribute(form, 'toolname');
    const definition = definitionOf(form);
    const last = before.get(form);
    const key = last?.definition === definition ? last.key : newKey();
    known.set(form, { key, definition });
    const start = (input: object, signal: AbortSignal) =>
      runWithToolEvents(name, signal, () => fillAndSubmit(form, input, signal));
    return {
      key,
      name,
      definition: () => definition,
      async run(input, signal) {
        const ending = await start(parseJson(input), signal);
        return 'response' in ending ? answerFromValue(ending.response) : ending;
      },
      async invoke(input, signal) {
        const ending = await start(input, signal);
        if ('response' in ending) return ending.response;
        if (ending.state === 'invalid') throw new Error(ending.text);
        return undefined;
      },
    };
  });
}

async function fillAndSubmit(form: HTMLFormElement, input: object, signal: AbortSignal): Promise<FormOutcome> {
  const purpose = purposeOf(form);
  const values = new Map(Object.entries(input));
  for (const [name, { set }] of propertiesOf(form)) if (values.has(name)) set(values.get(name));
  if (!purpose.form.submits) return toolAnswer('filled');
  // Frameworks take in the new values a moment later.
  await nextTask();
  signal.throwIfAborted();
  if (!form.isConnected || toJson(purposeOf(form)) !== toJson(purpose)) {
    return toolAnswer('invalid', 'The form changed while it was being filled.');
  }
  const submitter = submitterOf(form);
  if (submitter?.matches(':disabled')) return toolAnswer('invalid', 'Its submit button is disabled.');
  const invalid = invalidFields(form, submitter ?? null);
  return invalid.length > 0 ? toolAnswer('invalid', invalid.join('\n')) : submit(form, submitter);
}

async function submit(form: HTMLFormElement, submitter: HTMLElement | undefined): Promise<FormOutcome> {
  const responses: unknown[] = [];
  let submission: Event | undefined;
  const mark = (event: Event) => {
    if (event.target !== form || submission) return;
    submission = event;
    const respondWith = (response: unknown) => {
      if (!event.defaultPrevented || event.eventPhase === event.NONE) {
        throw domError('InvalidStateError', 'Call preventDefault() and then respondWith(), in the submit handler.');
      }
      responses.push(response);
    };
    // On the event itself, so that it holds whichever polyfill has the prototype.
    Object.defineProperties(event, { agentInvoked: { value: true }, respondWith: { value: respondWith } });
  };
  const root = getRootNode.call(form);
  const listening = new AbortController();
  listen(root === document ? window : root, 'submit', mark, { capture: true, signal: listening.signal });
  try {
    requestSubmit.call(form, submitter);
  } finally {
    listening.abort();
  }
  return responses.length > 0 ? { response: await responses[0] } : toolAnswer('submitted');
}

/** What the form of this tool holds now, hidden fields too. */
export function formToolValues(name: string): [string, string][] {
  const form = [...known.keys()].find((each) => isTool(each) && attribute(each, 'toolname') === name);
  const sent = (form ? controlsOf(form) : []).filter(
    (control) => attribute(control, 'name') && !isSubmitButton(control),
  ) as HTMLInputElement[];
  return sent
    .filter(({ type, checked, value }) => (/^(checkbox|radio)$/.test(type) ? checked : value))
    .slice(0, MAX_SHOWN_VALUES)
    .map((control) => [control.name, looksLikeCredential(control.name) ? MASK : shownValue(control).slice(0, 1000)]);
}
