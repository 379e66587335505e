// Undo and redo take the latest change, but on a running game's pages never one to a file.
import { travelInFiles } from "./content/actions";
import { fileTurns, game } from "./content/store";
import { type LiveStep, nextLiveStep, noteTaken, type Way } from "./edits/history";
import { turnsOf } from "./live/live_value";
import { run } from "./live/store";
import { isLivePage } from "./pages";
import { go, route } from "./route";
import { attempt, tell } from "./widgets/notices";

function liveStep(way: Way, skipsFiles: boolean): LiveStep | undefined {
  return run.value && nextLiveStep(way, run.value.pid, skipsFiles);
}

/** What `travel` would take back or bring back. Empty if there is nothing. */
export function nextStepName(way: Way): string {
  const isLive = isLivePage(route.value);
  const step = liveStep(way, isLive);
  if (step) return `the change to ${step.name}`;
  return isLive ? "" : (game.value?.[way] ?? "");
}

async function travelInGame(way: Way): Promise<void> {
  const step = liveStep(way, true);
  if (!step) {
    tell(`There is nothing to ${way} in the running game.`);
    return;
  }
  try {
    await step.subject.store(step.operation, ({ undo }) =>
      noteTaken(way, step, { ...step, operation: undo }),
    );
  } catch (why) {
    // It would stand in the way of all earlier ones.
    noteTaken(way, step);
    throw why;
  }
  go(...step.subject.name.page);
  tell(`${way === "undo" ? "Undid" : "Redid"} the change to ${step.name}.`);
}

/** It waits for the edits that are under way. */
export function travel(way: Way): void {
  const inGame = () => turnsOf(run.value?.pid ?? 0).take(() => travelInGame(way));
  if (isLivePage(route.value)) attempt(inGame());
  else attempt(fileTurns.take(() => (liveStep(way, false) ? inGame() : travelInFiles(way))));
}
