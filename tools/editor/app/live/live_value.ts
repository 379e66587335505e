// An entity's components, or one resource, by type name.
import { signal } from "@preact/signals";

import { get, post } from "../api";
import { type Applied, locate, type Operation } from "../edits/changes";
import { shared, Subject } from "../edits/subject";
import { plain } from "../edits/tree";
import { TaskQueue } from "../edits/task_queue";
import { type Json, type JsonObject, stringify } from "../json";
import type { Entity, Page } from "./types";

// A game that is held up keeps neither the files nor another run waiting.
const queuesByRun = new Map<number, TaskQueue>();

export function queueOf(pid: number): TaskQueue {
  const queue = queuesByRun.get(pid) ?? new TaskQueue();
  queuesByRun.set(pid, queue);
  return queue;
}

export class LiveValue extends Subject {
  /** Null once it is gone. */
  readonly entity = signal<Entity | null | undefined>(undefined);

  constructor(
    private readonly pid: number,
    private readonly page: "entities" | "resources",
    private readonly id: string,
  ) {
    super({ page: [page, id], pid }, queueOf(pid));
  }

  protected async read(): Promise<Json> {
    const { pid, id } = this;
    if (this.page === "resources")
      return (await get<{ resources: JsonObject }>("live/resource", { pid, type: id })).resources;
    const { scene } = await get<Page>("live/entities", { pid, search: id, limit: 1 });
    this.entity.value = scene.entities.find((entity) => entity.id === id) ?? null;
    return this.entity.value?.components ?? {};
  }

  /** Sets as little as a post can, which for an item of a list is the list. */
  protected async write({ address }: Operation, { tree, path }: Applied): Promise<void> {
    const list = address.findIndex(({ at }) => at === undefined);
    const depth = list < 0 ? address.length : list;
    await post("live/set", {
      pid: this.pid,
      entity: this.page === "entities" ? this.id : undefined,
      field: path.slice(0, depth).join("."),
      json: stringify(plain(locate(tree, address.slice(0, depth))?.part?.tree ?? null)),
    });
  }
}

export function liveValue(pid: number, page: "entities" | "resources", id: string): LiveValue {
  return shared(new LiveValue(pid, page, id));
}
