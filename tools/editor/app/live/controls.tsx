// The running game's corner of the top bar.
import type { JSX } from "preact";

import { forgetRun } from "../edits/history";
import { useKeys } from "../keys";
import { ask } from "../widgets/dialog";
import { attempt, notify } from "../widgets/notices";
import { healthIssueOf } from "./health";
import { Run } from "./run";
import { run as chosenRun, runs } from "./store";
import type { Status } from "./types";

function save(run: Run, { tick }: Status): void {
  ask({
    title: "Save the game",
    label: "Name, in saves/",
    start: `tick-${tick}`,
    verb: "Save",
    act: async (name) => {
      const file = await run.order<string>("save", { name });
      notify(`Saved. holm run --load ${file} goes on from here.`);
    },
  });
}

function confirmReset(run: Run): void {
  ask({
    title: "Restart the game?",
    verb: "Restart",
    more: <p>The world goes back to its scene. What has not been saved is lost.</p>,
    act: () => run.order("reset").then(() => forgetRun(run.pid)),
  });
}

export function RunState({ run }: { run: Run | undefined }): JSX.Element {
  if (!run) return <span class="state">not running</span>;
  const status = run.status.value;
  const issue = healthIssueOf(run)?.word;
  const tick = status && `tick ${Number(status.tick).toLocaleString("en")}`;
  const state = issue ? "troubled" : !status ? "starting" : status.paused ? "paused" : "running";
  return (
    <>
      {runs.value.length > 1 && (
        <select
          aria-label="Run"
          class="runs"
          value={run.pid}
          onChange={({ currentTarget: { value } }) => (chosenRun.value = new Run(Number(value)))}
        >
          {runs.value.map(({ pid, flags }) => (
            <option value={pid}>{flags ? `${flags} (${pid})` : `process ${pid}`}</option>
          ))}
        </select>
      )}
      <span class={`state clock ${state}`}>
        {[tick, issue].filter(Boolean).join(", ") || "starting"}
      </span>
    </>
  );
}

export function Controls({ run, status }: { run: Run; status: Status }): JSX.Element {
  const pause = () => attempt(run.order("pace", { paused: !status.paused }));
  const step = () => attempt(run.order("step"));
  useKeys({ p: pause, ".": step, s: () => save(run, status) });
  const speeds = [...new Set([0.1, 0.25, 0.5, 1, 2, 4, status.time_scale])].sort((a, b) => a - b);
  return (
    <>
      <button class="pause" title="p" onClick={pause}>
        {status.paused ? "Resume" : "Pause"}
      </button>
      <button title="." onClick={step}>
        Step
      </button>
      <select
        aria-label="Speed"
        value={status.time_scale}
        onChange={({ currentTarget: { value } }) =>
          attempt(run.order("pace", { speed: Number(value) }))
        }
      >
        {speeds.map((speed) => (
          <option value={speed}>{speed}×</option>
        ))}
      </select>
      <button title="s" onClick={() => save(run, status)}>
        Save game
      </button>
      <button title="Begin again from the game's scene" onClick={() => confirmReset(run)}>
        Restart game
      </button>
    </>
  );
}
