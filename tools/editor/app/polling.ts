import { useEffect, useState } from "preact/hooks";

import { messageOf } from "./api";

/**
 * Repeats a task while the page is in view, and gives the function that ends this. A slow task
 * gets longer rests, so that looking at a large world takes at most a quarter of the game's time.
 */
export function poll(task: () => Promise<void>, rest: number): () => void {
  let timer = 0;
  let isOver = false;
  const run = async () => {
    const start = performance.now();
    // A task shows its own failure, and the next poll tries again.
    if (!document.hidden) await task().catch(() => undefined);
    const pause = Math.max(rest, Math.min(3 * (performance.now() - start), 3000));
    if (!isOver) timer = setTimeout(() => void run(), pause);
  };
  void run();
  return () => {
    isOver = true;
    clearTimeout(timer);
  };
}

export interface Answer<T> {
  value?: T;
  error?: string;
}

/** Loads anew when `load` or `stamp` changes, and after each `rest`. The last value stays meanwhile. */
export function useAnswer<T>(load: () => Promise<T>, stamp: unknown, rest?: number): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isWanted = true;
    const task = async () => {
      const next = await load().then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (isWanted) setAnswer(next);
    };
    const stop = rest === undefined ? undefined : poll(task, rest);
    if (!stop) void task();
    return () => {
      isWanted = false;
      stop?.();
    };
  }, [load, stamp, rest]);
  return answer;
}
