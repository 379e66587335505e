// The game's content as last seen, and the one queue that all changes to it go through.
import { signal } from "@preact/signals";

import { get, post, Refusal } from "../api";
import { type JsonObject, member, same, type Slot } from "../json";
import { poll } from "../polling";
import type { Game, Opened, Outcome } from "./types";

export const game = signal<Game | undefined>(undefined);

async function refresh(): Promise<void> {
  if ((await get<number>("revision")) === game.value?.revision) return;
  const fresh = await get<Game>("game");
  if (fresh.revision > (game.value?.revision ?? -1)) game.value = fresh;
}

export function followContent(): void {
  poll(refresh, 400);
}

let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

/** `then` runs before the page learns of the change, so that it can leave a record that is gone. */
export function change(route: string, body: object, then: (done: Outcome) => void): Promise<void> {
  return inTurn(async () => {
    then(await post<Outcome>(route, body));
    await refresh();
  });
}

/** One record, as the user sees it. */
export class RecordFile {
  readonly seen = signal<Opened | undefined>(undefined);

  constructor(
    readonly collection: string,
    readonly id: string,
  ) {}

  readonly load = (): Promise<Opened> => inTurn(() => this.read());

  /**
   * `edit` changes one field of the record. If the file has changed meanwhile, but not in that
   * field, the edit goes into the new text. Otherwise it fails.
   */
  edit(edit: (old: Slot) => Slot): Promise<void> {
    return inTurn(async () => {
      const { collection, id } = this;
      const seen = this.seen.value ?? (await this.read());
      const wanted = edit(seen.value);
      const field = Object.keys({ ...seen.value, ...(wanted as JsonObject) }).find(
        (name) => !same(member(seen.value, name), member(wanted, name)),
      );
      if (field === undefined) return;
      const value = member(wanted, field);
      const store = ({ version }: Opened) => post("set", { collection, id, version, field, value });
      try {
        await store(seen);
      } catch (error) {
        if (!(error instanceof Refusal) || error.status !== 409) throw error;
        const fresh = await this.read();
        if (!same(member(fresh.value, field), member(seen.value, field))) {
          // A text input then fails with better words.
          edit(fresh.value);
          throw error;
        }
        await store(fresh);
      }
      await Promise.all([this.read(), refresh()]);
    });
  }

  private async read(): Promise<Opened> {
    const { collection, id } = this;
    return (this.seen.value = await get<Opened>("record", { collection, id }));
  }
}
