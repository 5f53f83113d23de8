import { useEffect, useState } from 'preact/hooks';

/** Arrow keys in a list choose each entry that they pass, which would soon use up the rate limit. */
export const KEYSTROKE_MS = 150;

export interface Loaded<T> {
  /** While `busy`, the value from before. */
  value?: T;
  error?: Error;
  busy: boolean;
  reload(): void;
}

/** Loads again once the inputs have changed and stood for `settleMs`. An answer that is overtaken is dropped. */
export function useLoaded<T>(load: () => Promise<T> | undefined, inputs: unknown[], settleMs = 0): Loaded<T> {
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ value?: T; error?: Error; wanted?: string }>({});
  const wanted = JSON.stringify([round, inputs]);
  useEffect(() => {
    let isLatest = true;
    const start = (): Promise<unknown> =>
      Promise.resolve(load()).then(
        (value) => isLatest && setState({ value, wanted }),
        (error) => isLatest && setState({ error, wanted }),
      );
    const timer = setTimeout(start, settleMs);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [wanted]);
  return { ...state, busy: state.wanted !== wanted, reload: () => setRound((past) => past + 1) };
}

export interface Acting {
  /** What the last action reported. */
  notice?: string;
  error?: Error;
  run(action: () => Promise<string | undefined>): Promise<void>;
}

/** Runs one action at a time, so that a double click does nothing twice. */
export function useAction(then?: () => void): Acting {
  const [state, setState] = useState<{ notice?: string; error?: Error; busy?: boolean }>({});
  async function run(action: () => Promise<string | undefined>): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    setState(
      await action().then(
        (notice) => ({ notice }),
        (error) => ({ error }),
      ),
    );
    then?.();
  }
  return { ...state, run };
}

const placeInAddress = (): string[] => location.hash.split('/').slice(1);

/** The parts of the address after `#/`. */
export function usePlace(): string[] {
  const [place, setPlace] = useState(placeInAddress);
  useEffect(() => {
    const follow = (): void => setPlace(placeInAddress());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}
