import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../common/errors.ts';

export interface Loaded<Data> {
  /** The latest result. Undefined only before the first. */
  data: Data | undefined;
  error: string | undefined;
  reload(): void;
}

/** Loads when `inputs` change and, with `everyMs`, again and again while the page is visible. Loads never overlap. */
export function useLoad<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  everyMs?: number,
  { whileHidden = false } = {},
): Loaded<Data> {
  const [state, setState] = useState<Omit<Loaded<Data>, 'reload'>>({ data: undefined, error: undefined });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    let timer: number | undefined;
    const run = async (isFirst: boolean) => {
      if (isFirst || whileHidden || !document.hidden) {
        await load().then(
          (data) => isCurrent && setState({ data, error: undefined }),
          (error) => isCurrent && setState(({ data }) => ({ data, error: messageOf(error) })),
        );
      }
      if (isCurrent && everyMs !== undefined) timer = setTimeout(run, everyMs, false);
    };
    void run(true);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [...inputs, round]);
  return { ...state, reload: () => setRound((count) => count + 1) };
}
