/** A placeholder may take the stored secret of its name. The step then names that secret, so the site rule applies. */
import { isPlaceholder, placeholdersIn, type Step } from '../../protocol/owner/recording.ts';

type Arguments = Step['arguments'];

/** Only typing can hold a secret to its sites. A placeholder in a script or an address stays as it is. */
export function withStoredSecrets(steps: Step[], isStored: (name: string) => boolean): Step[] {
  const byName = (args: Arguments, key: string): Arguments => {
    const { [key]: value, ...rest } = args;
    return isPlaceholder(value) && isStored(value.$secret) ? { ...rest, secret: value.$secret } : args;
  };
  const rewrite = ({ tool, arguments: args }: Step): Arguments => {
    if (tool === 'fill' || tool === 'type_text') return byName(args, tool === 'fill' ? 'value' : 'text');
    if (tool !== 'fill_form' || !Array.isArray(args.fields)) return args;
    return { ...args, fields: args.fields.map((field) => field && byName(field, 'value')) };
  };
  return steps.map((step) => ({ ...step, arguments: rewrite(step) }));
}

/** The placeholders for which nobody needs to give a value. */
export function storedPlaceholders(steps: Step[], isStored: (name: string) => boolean): string[] {
  const namesIn = (some: Step[]) => placeholdersIn(some).map(({ $secret }) => $secret);
  const left = namesIn(withStoredSecrets(steps, isStored));
  return namesIn(steps).filter((name) => !left.includes(name));
}
