import { BoundedMap } from '../../common/bounded-map.ts';
import type { Evaluation } from '../../protocol/page/api.ts';
import { nextTask } from '../clock.ts';
import { errorText, formatValue } from '../json.ts';
import { MAX_TEXT_CHARS } from './page-text.ts';

const evaluations = new BoundedMap<number, Evaluation>(100);

/** Starts the script if one is given. A script that takes its time is asked about again, so it holds up no other tab. */
export async function evaluation(id: number, script?: () => Promise<unknown>): Promise<Evaluation> {
  if (script) {
    evaluations.set(id, { running: true });
    const finished = script()
      .then((value) => ({ text: formatValue(value, MAX_TEXT_CHARS), isString: typeof value === 'string' }))
      .catch((thrown) => ({ thrown: errorText(thrown).slice(0, 2000) }))
      .then((result) => evaluations.set(id, result));
    await Promise.race([finished, nextTask()]);
  }
  const result = evaluations.get(id) ?? { thrown: 'Too many scripts were running at once' };
  if (!('running' in result)) evaluations.delete(id);
  return result;
}
