import type { JSX } from "preact";

import { href } from "../route";
import type { Run } from "./run";
import type { Wave } from "./types";

function shown(milliseconds: number | undefined): string {
  return milliseconds === undefined ? "–" : `${milliseconds.toFixed(2)} ms`;
}

function SystemCard({ run, name }: { run: Run; name: string }): JSX.Element {
  const timings = run.timings.value;
  const share = (timings.get(name) ?? 0) / Math.max(0.001, ...timings.values());
  const waits = run.description.value?.plan.systems.find((each) => each.name === name)?.waits ?? [];
  return (
    <a
      class="system"
      href={href("plugins", name.slice(0, name.indexOf(".")))}
      title={waits.map(({ system, reason }) => `After ${system}: ${reason}`).join("\n")}
      style={{ "--share": `${100 * share}%` }}
    >
      <span class="id">{name}</span> <small>{shown(timings.get(name))}</small>
    </a>
  );
}

function Waves({
  run,
  title,
  waves,
}: {
  run: Run;
  title: string;
  waves: Wave[];
}): JSX.Element | null {
  if (waves.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ol class="waves">
        {waves.map(({ stage, systems }, at) => (
          <li>
            <small>{stage === waves[at - 1]?.stage ? "" : stage}</small>
            <div>
              {systems.map((name) => (
                <SystemCard run={run} name={name} />
              ))}
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function PlanPage({ run }: { run: Run }): JSX.Element | null {
  const plan = run.description.value?.plan;
  if (!plan) return null;
  const manual = plan.systems
    .filter(
      (each) =>
        each.declaration.trigger === "TRIGGER_MANUAL" && !each.disabled && !each.replaced_by,
    )
    .map(({ name }) => name);
  return (
    <section class="detail wide">
      <h1>Plan</h1>
      <p class="empty">
        The systems of a row run side by side. A time is the mean of the latest runs, from call to
        answer.
      </p>
      {plan.warnings.map((warning) => (
        <p class="warning">{warning}</p>
      ))}
      <Waves run={run} title={`Each tick, ${plan.tick_rate} a second`} waves={plan.tick} />
      <Waves run={run} title="Each frame" waves={plan.frame} />
      <Waves run={run} title="At the start" waves={plan.start} />
      <Waves
        run={run}
        title="When called"
        waves={manual.length ? [{ stage: "", systems: manual }] : []}
      />
    </section>
  );
}
