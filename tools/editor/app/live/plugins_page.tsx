import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { href } from "../route";
import { attempt, notify } from "../widgets/notices";
import type { Run } from "./run";
import type { LogLine, Plugin } from "./types";

const mostShown = 600;

const wordOf = (name: string) => name.slice(name.indexOf("_") + 1).toLowerCase();

function Log({ name, lines }: { name: string; lines: LogLine[] }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const last = lines.at(-1);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [last]);
  return (
    <div
      class="log"
      ref={box}
      role="log"
      aria-label={name}
      aria-live="off"
      tabIndex={0}
      onScroll={({ currentTarget: view }) => {
        follows.current = view.scrollTop + view.clientHeight > view.scrollHeight - 20;
      }}
    >
      {lines.length === 0 && <p class="empty">Nothing so far.</p>}
      {lines.slice(-mostShown).map(({ number, plugin, kind, text, seconds }) => (
        <p key={number} class={wordOf(kind)}>
          <small>
            {new Date(seconds * 1000).toLocaleTimeString("en-GB")} {plugin}
          </small>{" "}
          {text}
        </p>
      ))}
    </div>
  );
}

function PluginRow({
  run,
  plugin,
  isChosen,
}: {
  run: Run;
  plugin: Plugin;
  isChosen: boolean;
}): JSX.Element {
  const { name, state, language, pid, faults, restarts, skipped_runs, swaps } = plugin;
  const restart = async () => {
    await run.order("restart", { plugin: name });
    notify(`${name} has restarted.`);
  };
  return (
    <tr aria-current={isChosen}>
      <th scope="row">
        <a class="id" href={isChosen ? href("plugins") : href("plugins", name)}>
          {name}
        </a>
      </th>
      <td>
        <span class={`state ${wordOf(state)}`}>{wordOf(state)}</span>
      </td>
      <td>{language}</td>
      <td>{pid || ""}</td>
      <td class={faults === "0" ? "" : "fault"}>{faults}</td>
      <td>{restarts}</td>
      <td>{skipped_runs}</td>
      <td>{swaps}</td>
      <td>
        <button aria-label={`Restart ${name}`} onClick={() => attempt(restart())}>
          Restart
        </button>
      </td>
    </tr>
  );
}

export function PluginsPage({ run, name }: { run: Run; name: string | undefined }): JSX.Element {
  const lines = run.log.value.filter(({ plugin }) => name === undefined || plugin === name);
  const faults = lines.filter(({ kind }) => kind === "KIND_FAULT");
  return (
    <section class="detail wide plugins">
      <table>
        <thead>
          <tr>
            {[
              "Plugin",
              "State",
              "Language",
              "Process",
              "Crashes",
              "Restarts",
              "Skipped",
              "Swaps",
              "",
            ].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {run.status.value?.plugins.map((plugin) => (
            <PluginRow
              key={plugin.name}
              run={run}
              plugin={plugin}
              isChosen={plugin.name === name}
            />
          ))}
        </tbody>
      </table>
      <div class="logs" key={name}>
        {faults.length > 0 && (
          <>
            <h2>Crashes</h2>
            <Log name="Crashes" lines={faults} />
          </>
        )}
        <h2>Log of {name ?? "all plugins"}</h2>
        <Log name="Log" lines={lines} />
      </div>
    </section>
  );
}
