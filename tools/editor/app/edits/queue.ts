// Every edit, from its first key until it is stored or the user discards it.
//
// An edit belongs to no widget. It names its subject, and its place there by keys, so it stays with
// what it was typed into whatever happens to the list around that, or to the page.
import { computed, signal } from "@preact/signals";

import { messageOf } from "../api";
import { type Path, stringify } from "../json";
import { type Address, type Applied, apply, type Change, translate } from "./changes";
import { conflictOf, type Seen, seenAfter, seenAt } from "./conflicts";
import { noteStored } from "./history";
import type { Subject } from "./subject";
import { follow, newKey, plain, type Tree } from "./tree";
import { changeFor, readTyped, type Typed } from "./typing";

export interface Target {
  subject: Subject;
  address: Address;
  /** As the form shows it. */
  path: Path;
}

export interface Edit extends Target {
  id: string;
  /** One that is held waits for the user. */
  state: "typing" | "waiting" | "sending" | "held";
  typed?: Typed;
  /** What a text means is known once it has been submitted. */
  change?: Change;
  /** Absent if the edit may replace anything. */
  seen?: Seen;
  /** Why it is held. */
  reason?: string;
  isSlow?: boolean;
}

const slowAfter = 3000;
const unfinished = "This is not stored yet. Enter stores it; Esc discards it.";

/** The oldest first. */
export const edits = signal<Edit[]>([]);

export function isUnderWay({ state }: Edit): boolean {
  return state === "waiting" || state === "sending";
}

export const isStoring = computed(() => edits.value.some(isUnderWay));

function find(id: string): Edit | undefined {
  return edits.value.find((edit) => edit.id === id);
}

function update(id: string, fields: Partial<Edit>): void {
  if (!find(id)) return;
  edits.value = edits.value.map((edit) => (edit.id === id ? { ...edit, ...fields } : edit));
}

export function discard(id: string): void {
  edits.value = edits.value.filter((edit) => edit.id !== id);
}

function kindOf({ typed, change }: Pick<Edit, "typed" | "change">): Change["kind"] | undefined {
  return typed?.purpose.kind ?? change?.kind;
}

/** Those of one input or button. */
export function editsAt({ subject, address }: Target, kind: Change["kind"] | undefined): Edit[] {
  return edits.value.filter(
    (edit) =>
      edit.subject === subject &&
      kindOf(edit) === kind &&
      edit.address.length === address.length &&
      edit.address.every(({ key, at }, n) => key === address[n]?.key && at === address[n]?.at),
  );
}

/** As it will be once the edits that are under way are stored. */
export function expectedTree(subject: Subject): Tree | undefined {
  return edits.value.reduce((tree, edit) => {
    const { address, change } = edit;
    if (edit.subject !== subject || !change || !isUnderWay(edit)) return tree;
    try {
      return apply(tree, { address, change }).tree;
    } catch {
      return tree;
    }
  }, subject.tree.value);
}

function add(target: Target, fields: Pick<Edit, "typed" | "change">, isChecked = true): string {
  const { subject, address, path } = target;
  const edit: Edit = { id: newKey(), subject, address, path, state: "typing", ...fields };
  // A game changes its values all the time, and the user's is meant to replace them.
  if (isChecked && !subject.isLive && kindOf(edit) === "set") {
    // While an input shows an earlier edit, it hides what the value has become.
    edit.seen = editsAt(target, "set").findLast(({ typed }) => typed)?.seen;
    edit.seen ??= seenAt(subject.tree.value, address);
  }
  edits.value = [...edits.value, edit];
  return edit.id;
}

export function retype(id: string, typed: Typed): void {
  update(id, { typed, state: "typing", change: undefined, reason: undefined });
}

/** The input of `target` now holds this text. */
export function type(target: Target, typed: Typed): string {
  const last = editsAt(target, typed.purpose.kind).at(-1);
  if (!last?.typed || isUnderWay(last)) return add(target, { typed });
  retype(last.id, typed);
  return last.id;
}

/** Its input has gone before the user was done. */
export function interrupt(id: string): void {
  if (find(id)?.state === "typing") update(id, { state: "held", reason: unfinished });
}

function hold(id: string, why: unknown): void {
  update(id, { state: "held", reason: messageOf(why), isSlow: false });
}

function finish(edit: Edit, before: Tree, after: Tree): void {
  // A value that is stored makes earlier ones for the same input needless.
  const own = editsAt(edit, kindOf(edit));
  const at = own.findIndex(({ id }) => id === edit.id);
  const earlier = edit.typed || kindOf(edit) === "set" ? own.slice(0, Math.max(at, 0)) : [];
  for (const { id } of [...earlier, edit]) discard(id);
  for (const { id, subject, address, seen } of edits.value) {
    if (subject === edit.subject && seen)
      update(id, { seen: seenAfter(seen, address, before, after) });
  }
}

async function send(id: string): Promise<void> {
  const edit = find(id);
  if (edit?.state !== "waiting" || !edit.change) return;
  const { subject, address, change, seen } = edit;
  const check = (tree: Tree) => {
    const conflict = seen && change.kind === "set" && conflictOf(seen, tree, address, change.value);
    if (!conflict) return;
    update(id, { seen: seenAt(tree, address) });
    throw new Error(conflict);
  };
  const done = ({ tree, undo }: Applied, before: Tree) => {
    finish(edit, before, tree);
    noteStored(subject, edit.path.join("."), undo);
  };
  update(id, { state: "sending" });
  await subject.store({ address, change }, done, check);
}

async function enqueue(id: string): Promise<void> {
  const edit = find(id);
  if (!edit || isUnderWay(edit)) return;
  const { subject, typed } = edit;
  const change = typed ? changeFor(typed.purpose, readTyped(typed, subject.isLive)) : edit.change;
  if (!change) {
    discard(id);
    return;
  }
  update(id, { change, state: "waiting", reason: undefined });
  const timer = setTimeout(() => update(id, { isSlow: true }), slowAfter);
  await subject.queue.run(() => send(id)).finally(() => clearTimeout(timer));
}

/** Stores an edit, or holds it with the reason. */
export function submit(id: string): void {
  enqueue(id).catch((why: unknown) => hold(id, why));
}

/** For a change that needs no typing. */
export function request(target: Target, change: Change): void {
  const last = editsAt(target, change.kind).at(-1);
  if (last && isUnderWay(last) && stringify(last.change) === stringify(change)) return;
  submit(add(target, { change }));
}

/** For an add-on. Fails if the change is held. */
export function requestAndWait(target: Target, change: Change, isChecked: boolean): Promise<void> {
  const id = add(target, { change }, isChecked);
  const stored = enqueue(id);
  stored.catch((why: unknown) => hold(id, why));
  return stored;
}

/** Takes over edits that were made to `tree`, on an earlier page or under another name. */
export function adopt(
  subject: Subject,
  tree: Tree | undefined,
  old: Omit<Edit, "subject">[],
): void {
  const now = (subject.tree.value ??= tree);
  const followed = now === undefined ? undefined : follow(tree, plain(now));
  for (const edit of old) {
    const { id, state, change } = edit;
    const address = translate(edit.address, followed, now);
    discard(id);
    edits.value = [
      ...edits.value,
      {
        ...edit,
        subject,
        address,
        state: "held",
        reason: edit.reason ?? unfinished,
        isSlow: false,
      },
    ];
    // Any other change can be made twice.
    if (state === "sending" && change?.kind === "insert")
      hold(id, "The page closed before the answer came, so this may be stored already.");
    else if (state === "sending" || state === "waiting") submit(id);
  }
}
