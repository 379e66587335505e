import type { JSX } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";

import { stringify } from "../json";
import { useKeys } from "../keys";
import { useAnswer } from "../polling";
import { href, replaceRoute } from "../route";
import { LongList, Search } from "../widgets/long_list";
import { attempt } from "../widgets/notices";
import { liveValue } from "./live_value";
import type { Run } from "./run";
import type { Entity } from "./types";
import { ValueForm } from "./value_form";

const pageSize = 100;

/** Its name if it has one, and then its components. */
function labelOf({ components }: Entity): string {
  const texts = Object.values(components).map(({ name }) => name);
  const names = texts.filter((text) => typeof text === "string" && text !== "") as string[];
  return [
    ...names.slice(0, 1).map((name) => `“${name}”`),
    ...Object.keys(components).map((type) => type.split(".")[1]),
  ].join(" ");
}

function Foldable(props: {
  title: string;
  startsOpen: boolean;
  children: JSX.Element;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.startsOpen);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="id">{props.title}</summary>
      {isOpen && props.children}
    </details>
  );
}

function EntityView({ run, id }: { run: Run; id: string }): JSX.Element {
  const subject = useMemo(() => liveValue(run.pid, "entities", id), [run, id]);
  const { value, error } = useAnswer(subject.load, run.orders.value, 250);
  const entity = (value ?? error) ? subject.entity.value : undefined;
  return (
    <section class="detail">
      <header>
        <h1 class="id">{id}</h1>
        {entity?.parent && (
          <small>
            child of <a href={href("entities", entity.parent)}>{entity.parent}</a>
          </small>
        )}
      </header>
      {error && <p class="fault">{error}</p>}
      {entity === null && <p class="empty">This entity is gone.</p>}
      {Object.entries(entity?.components ?? {}).map(([type, fields]) => (
        <Foldable key={type} title={type} startsOpen={stringify(fields).length < 800}>
          <ValueForm run={run} subject={subject} type={type} />
        </Foldable>
      ))}
    </section>
  );
}

export function EntitiesPage({ run, id }: { run: Run; id: string | undefined }): JSX.Element {
  const [search, setSearch] = useState("");
  // The first index of each page up to this one. Unlike a page's number, it holds as entities go.
  const [starts, setStarts] = useState<number[]>([]);
  const from = starts.at(-1) ?? 0;
  const load = useCallback(() => run.entities(search, from, pageSize), [run, search, from]);
  const { value: page, error } = useAnswer(load, run.orders.value, 1000);
  const entities = page?.scene.entities ?? [];
  const before = page?.before ?? 0;
  const hasNext = before + entities.length < (page?.matches ?? 0);
  const back = () => setStarts(starts.slice(0, -1));
  const forth = () => {
    const next = parseInt(entities.at(-1)?.id ?? "") + 1;
    if (hasNext && next > from) setStarts([...starts, next]);
  };
  useKeys({ "[": back, "]": forth });
  const choose = (chosen: string) => replaceRoute("entities", chosen);
  const chooseFirst = async () => {
    const [first] = (await load()).scene.entities;
    if (first) choose(first.id);
  };
  const count = (number: number) => number.toLocaleString("en");
  return (
    <>
      <section class="index">
        <header>
          <Search
            name="Component, text or id"
            text={search}
            change={(text) => {
              setSearch(text);
              setStarts([]);
            }}
            enter={() => attempt(chooseFirst())}
          />
        </header>
        <LongList
          key={from}
          name="entities"
          rows={entities.map((entity) => ({ id: entity.id, label: labelOf(entity) }))}
          chosen={id}
          choose={choose}
        />
        <footer class={error && "fault"}>
          {error ??
            (page &&
              `${count(before + Math.min(1, entities.length))}–${count(before + entities.length)} of ${count(page.matches)}`)}
          <span class="spacer" />
          <button
            aria-label="Previous page"
            title="["
            disabled={starts.length === 0}
            onClick={back}
          >
            ←
          </button>
          <button aria-label="Next page" title="]" disabled={!hasNext} onClick={forth}>
            →
          </button>
        </footer>
      </section>
      {id === undefined ? (
        <section class="detail">
          <h1>Entities</h1>
          <p class="empty">Choose one to watch and change its components.</p>
        </section>
      ) : (
        <EntityView key={id} run={run} id={id} />
      )}
    </>
  );
}
