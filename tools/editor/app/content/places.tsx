// Links to problems and uses.
import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { href } from "../route";
import type { Game, Place } from "./types";

/** The input to go to, once its record is shown. */
export const wantedField = signal<Place["record"]>(undefined);

export function PlaceLink({ place }: { place: Place }): JSX.Element {
  const { file, line, record } = place;
  return (
    <span class="place">
      {record && (
        <a
          class="id"
          href={href("content", record.collection, record.id)}
          onClick={() => (wantedField.value = record)}
        >
          {record.collection} / {record.id}
          {record.path.length > 0 && ` / ${record.path.join(".")}`}
        </a>
      )}{" "}
      <small>{line ? `${file ?? ""}:${line}` : file}</small>
    </span>
  );
}

export function ProblemsPage({ game }: { game: Game }): JSX.Element {
  const unlisted = game.problem_count - game.problems.length;
  return (
    <section class="detail">
      <h1>Problems</h1>
      {game.problems.length === 0 && <p class="empty">The content has no problems.</p>}
      {game.problems.some((problem) => !problem.warning) && (
        <p class="empty">A running game keeps its last good content until the faults are gone.</p>
      )}
      <ul class="places">
        {game.problems.map((problem) => (
          <li>
            <PlaceLink place={problem} />
            <p class={problem.warning ? "warning" : "fault"}>{problem.message}</p>
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="empty">holm check lists {unlisted} more.</p>}
    </section>
  );
}
