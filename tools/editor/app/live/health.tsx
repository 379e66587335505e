// Whether the game is really going on, and if not, why.
import type { JSX } from "preact";

import { href } from "../route";
import type { Run } from "./run";

export interface HealthIssue {
  /** For the top bar. */
  word: string;
  advice: string;
}

function pluginsIn({ status }: Run, state: string): string {
  const plugins = status.value?.plugins.filter((plugin) => plugin.state === state) ?? [];
  return plugins.map(({ name }) => name).join(", ");
}

export function healthIssueOf(run: Run): HealthIssue | undefined {
  if (run.isSilent.value) {
    const advice = `The game does not answer, so what is shown may be old. A plugin may hang, or process ${run.pid} be suspended.`;
    return { word: "frozen", advice };
  }
  const quarantined = pluginsIn(run, "STATE_QUARANTINED");
  const remedy =
    quarantined && `In quarantine, and not running until a restart or a new build: ${quarantined}.`;
  if (!run.isStalled.value) return remedy ? { word: "quarantine", advice: remedy } : undefined;
  const debugged = pluginsIn(run, "STATE_DEBUGGING");
  const starting = pluginsIn(run, "STATE_STARTING");
  const causes = [
    debugged && `Under a debugger: ${debugged}.`,
    starting && `Starting: ${starting}.`,
  ];
  const advice = ["The game is not paused, but no tick passes.", ...causes, remedy];
  return { word: "frozen", advice: advice.filter(Boolean).join(" ") };
}

export function HealthBanner({ run }: { run: Run }): JSX.Element | null {
  const issue = healthIssueOf(run);
  if (!issue) return null;
  return (
    <p class="banner" aria-live="polite">
      {issue.advice} <a href={href("plugins")}>See the log.</a>
    </p>
  );
}
