// One record, as its files have it.
import { signal } from "@preact/signals";

import { get, post } from "../api";
import { type Applied, locate, type Operation } from "../edits/changes";
import { noteFileChange } from "../edits/history";
import { shared, Subject } from "../edits/subject";
import { plain } from "../edits/tree";
import { type Json, member, same } from "../json";
import { fileQueue, refresh } from "./store";
import type { Opened } from "./types";

/** The route and its parameters. Only an item's own routes take its comments into account. */
function requestFor(
  { address, change }: Operation,
  { tree, path, isWritten }: Applied,
): [string, object] {
  if (isWritten && change.kind === "rename") return ["item/rename", { path, to: change.name }];
  if (isWritten && change.kind === "move")
    return ["item/move", { path, to: locate(tree, address)?.path.at(-1) }];
  const isRemoval = change.kind === "set" && change.value === undefined;
  if (isWritten && isRemoval && typeof path.at(-1) === "number") return ["item/remove", { path }];
  const field = String(path[0]);
  return ["set", { field, value: member(plain(tree), field) }];
}

export class RecordFile extends Subject {
  readonly seen = signal<Opened | undefined>(undefined);

  constructor(
    readonly collection: string,
    readonly id: string,
  ) {
    super({ page: ["content", collection, id] }, fileQueue);
  }

  protected async read(): Promise<Json> {
    const { collection, id } = this;
    this.seen.value = await get<Opened>("record", { collection, id });
    return this.seen.value.value;
  }

  protected async write(operation: Operation, applied: Applied): Promise<void> {
    const { collection, id } = this;
    const [route, body] = requestFor(operation, applied);
    if (route === "set" && same(plain(applied.tree), this.value.value)) return;
    await post(route, { collection, id, version: this.seen.value?.version, ...body });
    noteFileChange();
    // The page polls as well.
    refresh().catch(() => undefined);
  }
}

export function recordFile(collection: string, id: string): RecordFile {
  return shared(new RecordFile(collection, id));
}
