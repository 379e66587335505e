// Which run of the game the inspector shows.
import { signal } from "@preact/signals";

import { get } from "../api";
import { poll } from "../polling";
import { Run } from "./run";

export const runs = signal<{ pid: number; flags: string }[]>([]);
export const run = signal<Run | undefined>(undefined);

export function followGame(): void {
  poll(async () => {
    runs.value = await get<typeof runs.value>("live/runs").catch(() => []);
    if (!runs.value.some(({ pid }) => pid === run.value?.pid)) {
      // A client has only a copy of its server's world.
      const own = runs.value.filter(({ flags }) => !/(^| )--join[ =]/.test(flags));
      const chosen = own.at(-1) ?? runs.value.at(-1);
      run.value = chosen && new Run(chosen.pid);
    }
    // A run that does not answer must not keep the others out of view. The next poll tries again.
    run.value?.refresh().catch(() => undefined);
  }, 400);
}
