// The game's content as last seen, and the order of all changes to it.
import { signal } from "@preact/signals";

import { get, post } from "../api";
import { noteFileChange } from "../edits/history";
import { TaskQueue } from "../edits/task_queue";
import { poll } from "../polling";
import type { Game, Outcome } from "./types";

export const game = signal<Game | undefined>(undefined);

export async function refresh(): Promise<void> {
  if ((await get<number>("revision")) === game.value?.revision) return;
  const fresh = await get<Game>("game");
  if (fresh.revision > (game.value?.revision ?? -1)) game.value = fresh;
}

export function followContent(): void {
  poll(refresh, 400);
}

export const fileQueue = new TaskQueue();

/**
 * `body` is asked once earlier changes are done. `then` runs before the page learns of this one, so
 * that it can leave a record that is gone.
 */
export function change(
  route: string,
  body: () => object,
  then: (done: Outcome) => void,
): Promise<void> {
  return fileQueue.run(async () => {
    const done = await post<Outcome>(route, body());
    noteFileChange();
    then(done);
    await refresh();
  });
}
