// The order of the user's changes, for undo. The server keeps the texts of files, and the page
// keeps how to take back each change to a running game.
import { signal } from "@preact/signals";

import type { Operation } from "./changes";
import type { Subject } from "./subject";

export type Direction = "undo" | "redo";

export interface LiveStep {
  subject: Subject;
  /** Of the field. */
  name: string;
  operation: Operation;
}

type Step = LiveStep | "files";

const steps = { undo: signal<Step[]>([]), redo: signal<Step[]>([]) };

function note(step: Step): void {
  steps.undo.value = [...steps.undo.value, step];
  steps.redo.value = [];
}

export function noteFileChange(): void {
  note("files");
}

export function noteStored(subject: Subject, name: string, undo: Operation): void {
  if (subject.isLive) note({ subject, name, operation: undo });
}

/** The next step, if it is one of this run. With `skipsFiles`, the next that is. */
export function nextLiveStep(
  direction: Direction,
  pid: number,
  skipsFiles: boolean,
): LiveStep | undefined {
  const next = steps[direction].value.findLast((step) =>
    step === "files" ? !skipsFiles : step.subject.name.pid === pid,
  );
  return next === "files" ? undefined : next;
}

/** `reverse` takes it back in turn, and is absent if the step has failed. */
export function noteTaken(direction: Direction, step: Step, reverse?: Step): void {
  const [from, to] = [steps[direction], steps[direction === "undo" ? "redo" : "undo"]];
  const at = from.value.lastIndexOf(step);
  if (at >= 0) from.value = from.value.toSpliced(at, 1);
  if (reverse) to.value = [...to.value, reverse];
}

/** Its world has been replaced. */
export function forgetRun(pid: number): void {
  for (const list of Object.values(steps))
    list.value = list.value.filter((step) => step === "files" || step.subject.name.pid !== pid);
}
