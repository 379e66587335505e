import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { useAnswer } from "../polling";
import { replaceRoute } from "../route";
import { LongList, Search } from "../widgets/long_list";
import { liveValue } from "./live_value";
import type { Run } from "./run";
import { ValueForm } from "./value_form";

function ResourceView({ run, type }: { run: Run; type: string }): JSX.Element {
  const subject = useMemo(() => liveValue(run.pid, "resources", type), [run, type]);
  const { value, error } = useAnswer(subject.load, run.orders.value, 250);
  return (
    <section class="detail">
      <h1 class="id">{type}</h1>
      {error && <p class="fault">{error}</p>}
      {(value ?? error) && subject.tree.value && (
        <ValueForm run={run} subject={subject} type={type} />
      )}
    </section>
  );
}

export function ResourcesPage({ run, type }: { run: Run; type: string | undefined }): JSX.Element {
  const [search, setSearch] = useState("");
  const names = (run.description.value?.types ?? [])
    .filter(({ role }) => role === "ROLE_RESOURCE")
    .filter(({ attributes = [] }) => !attributes.some(({ name }) => name === "opaque"))
    .map(({ name }) => name)
    .filter((name) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .sort();
  const choose = (name: string | undefined) => {
    if (name !== undefined) replaceRoute("resources", name);
  };
  return (
    <>
      <section class="index">
        <header>
          <Search
            name="Search resources"
            text={search}
            change={setSearch}
            enter={() => choose(names[0])}
          />
        </header>
        <LongList
          name="resources"
          rows={names.map((id) => ({ id }))}
          chosen={type}
          choose={choose}
        />
      </section>
      {type === undefined ? (
        <section class="detail">
          <h1>Resources</h1>
          <p class="empty">Choose one to watch and change it.</p>
        </section>
      ) : (
        <ResourceView key={type} run={run} type={type} />
      )}
    </>
  );
}
