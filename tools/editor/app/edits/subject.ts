// What edits are made to: a record, or an entity or a resource of a running game.
import { batch, computed, signal } from "@preact/signals";

import { HttpError } from "../api";
import type { Json } from "../json";
import { type Applied, apply, type Operation } from "./changes";
import { follow, plain, type Tree } from "./tree";
import type { TaskQueue } from "./task_queue";

export interface SubjectName {
  /** The route of the page that shows it. */
  page: string[];
  /** Of the run that it is in, if it is not a record. */
  pid?: number;
}

const mostTries = 4;

export abstract class Subject {
  /** As last read or written. */
  readonly tree = signal<Tree | undefined>(undefined);
  readonly value = computed(() => plain(this.tree.value ?? null));

  constructor(
    readonly name: SubjectName,
    /** Reads share it with writes, so that no late answer brings back an older value. */
    readonly queue: TaskQueue,
  ) {}

  get isLive(): boolean {
    return this.name.pid !== undefined;
  }

  readonly load = (): Promise<Tree> => this.queue.run(() => this.refresh());

  /**
   * In a task of the queue, applies an operation to the value as it is now. `check` may refuse that value.
   * `done` is told before the page shows the result.
   */
  async store(
    operation: Operation,
    done: (applied: Applied, before: Tree) => void,
    check?: (tree: Tree) => void,
  ): Promise<void> {
    for (let tries = 1; ; tries += 1) {
      const tree = await this.refresh();
      const applied = apply(tree, operation);
      check?.(tree);
      try {
        await this.write(operation, applied);
      } catch (error) {
        if (error instanceof HttpError && error.status === 409 && tries < mostTries) continue;
        throw error;
      }
      batch(() => {
        this.tree.value = applied.tree;
        done(applied, tree);
      });
      // It is stored, whatever becomes of this.
      await this.refresh().catch(() => undefined);
      return;
    }
  }

  protected abstract read(): Promise<Json>;
  /** Fails with status 409 if the value is no longer as it was read. */
  protected abstract write(operation: Operation, applied: Applied): Promise<void>;

  private async refresh(): Promise<Tree> {
    const value = await this.read();
    return (this.tree.value = follow(this.tree.value, value));
  }
}

const known = new Map<string, WeakRef<Subject>>();

/** There is one of each name while a view or an edit has it, so that they agree on its keys. */
export function shared<T extends Subject>(made: T): T {
  const id = JSON.stringify(made.name);
  const found = known.get(id)?.deref();
  if (found) return found as T;
  known.set(id, new WeakRef(made));
  return made;
}
