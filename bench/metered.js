// Counts what an agent pays for a piece of work.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { pause, timed } from './support.js';

/** `answers` has the newest first, errors among them. `wait` runs before each call, and is not timed. */
export function metered(browser, wait = pause) {
  const cost = { calls: 0, tokens: 0, ms: 0 };
  const answers = [];
  const use = async (tool, given = {}) => {
    await wait();
    const { result, ms } = await timed(() => browser.use(tool, given).catch((error) => error));
    const text = result.message ?? result;
    cost.calls++;
    cost.tokens += countTokens(tool) + countTokens(JSON.stringify(given)) + countTokens(text);
    cost.ms += ms;
    answers.unshift(text);
    if (result instanceof Error) throw result;
    return result;
  };
  return { use, cost, answers };
}
