import { SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Step, Ties } from '../../protocol/owner/recording.ts';
import { isPlaceholder, placeholdersIn } from '../../protocol/owner/recording.ts';

/** A placeholder may stand for a stored secret. The step then names that secret, so the site rule applies. */

type Arguments = Step['arguments'];
/** Gives the stored secret's name for a placeholder's. */
type SecretFor = (placeholder: string) => string | undefined;

const MADE_UP_BY_RECORDER = /^(PASSWORD|VALUE|SCRIPT|URL|INPUT|KEY|TEXT|PROMPT_TEXT)(_\d+)?$/;

/** Only the owner ties the two: for one replay, or by giving the placeholder the secret's name in the file. */
export function tiedSecrets(ties: Ties, isStored: (name: string) => boolean): SecretFor {
  const chosen = new Map(Object.entries(ties ?? {}));
  const missing = [...chosen.values()].find((name) => !isStored(name));
  if (missing !== undefined)
    throw new SetupError(`No secret is stored as ${clip(missing, 60)}; "mcp-browser secrets list" shows the names.`);
  return (name) => chosen.get(name) ?? (isStored(name) && !MADE_UP_BY_RECORDER.test(name) ? name : undefined);
}

/** Only typing can hold a secret to its sites. A placeholder in a script or an address stays as it is. */
export function withStoredSecrets(steps: Step[], secretFor: SecretFor): Step[] {
  const byName = (args: Arguments, key: string): Arguments => {
    const { [key]: value, ...rest } = args;
    const secret = isPlaceholder(value) && secretFor(value.$secret);
    return secret ? { ...rest, secret } : args;
  };
  const rewrite = ({ tool, arguments: args }: Step): Arguments => {
    if (tool === 'fill' || tool === 'type_text') return byName(args, tool === 'fill' ? 'value' : 'text');
    if (tool !== 'fill_form' || !Array.isArray(args.fields)) return args;
    return { ...args, fields: args.fields.map((field) => field && byName(field, 'value')) };
  };
  return steps.map((step) => ({ ...step, arguments: rewrite(step) }));
}

/** The placeholders for which nobody needs to give a value. */
export function storedPlaceholders(steps: Step[], secretFor: SecretFor): string[] {
  const namesIn = (some: Step[]) => placeholdersIn(some).map(({ $secret }) => $secret);
  const left = namesIn(withStoredSecrets(steps, secretFor));
  return namesIn(steps).filter((name) => !left.includes(name));
}
