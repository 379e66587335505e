// Undo and redo take the latest change, but on a running game's pages never one to a file.
import { undoOrRedoInFiles } from "./content/actions";
import { fileQueue, game } from "./content/store";
import { type LiveStep, nextLiveStep, noteTaken, type Direction } from "./edits/history";
import { queueOf } from "./live/live_value";
import { run } from "./live/store";
import { isLivePage } from "./pages";
import { navigate, route } from "./route";
import { attempt, notify } from "./widgets/notices";

function liveStep(direction: Direction, skipsFiles: boolean): LiveStep | undefined {
  return run.value && nextLiveStep(direction, run.value.pid, skipsFiles);
}

/** What `undoOrRedo` would take back or bring back. Empty if there is nothing. */
export function nextStepName(direction: Direction): string {
  const isLive = isLivePage(route.value);
  const step = liveStep(direction, isLive);
  if (step) return `the change to ${step.name}`;
  return isLive ? "" : (game.value?.[direction] ?? "");
}

async function undoOrRedoInGame(direction: Direction): Promise<void> {
  const step = liveStep(direction, true);
  if (!step) {
    notify(`There is nothing to ${direction} in the running game.`);
    return;
  }
  try {
    await step.subject.store(step.operation, ({ undo }) =>
      noteTaken(direction, step, { ...step, operation: undo }),
    );
  } catch (why) {
    // It would stand in the way of all earlier ones.
    noteTaken(direction, step);
    throw why;
  }
  navigate(...step.subject.name.page);
  notify(`${direction === "undo" ? "Undid" : "Redid"} the change to ${step.name}.`);
}

/** It waits for the edits that are under way. */
export function undoOrRedo(direction: Direction): void {
  const inGame = () => queueOf(run.value?.pid ?? 0).run(() => undoOrRedoInGame(direction));
  if (isLivePage(route.value)) attempt(inGame());
  else
    attempt(
      fileQueue.run(() => (liveStep(direction, false) ? inGame() : undoOrRedoInFiles(direction))),
    );
}
