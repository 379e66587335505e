// Which run of the game the inspector shows.
import { signal } from "@preact/signals";

import { get } from "../api";
import { poll } from "../polling";
import { Run } from "./run";

export const pids = signal<number[]>([]);
export const run = signal<Run | undefined>(undefined);

export function followGame(): void {
  poll(async () => {
    pids.value = await get<number[]>("live/runs").catch(() => []);
    if (!run.value || !pids.value.includes(run.value.pid)) {
      const pid = pids.value.at(-1);
      run.value = pid === undefined ? undefined : new Run(pid);
    }
    await run.value?.refresh();
  }, 400);
}
