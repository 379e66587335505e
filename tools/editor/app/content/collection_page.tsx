import type { JSX } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";

import { get } from "../api";
import { useKeys } from "../keys";
import { useAnswer } from "../polling";
import { replaceRoute } from "../route";
import { LongList, Search } from "../widgets/long_list";
import { attempt } from "../widgets/notices";
import { addRecord } from "./actions";
import { RecordView } from "./record_view";
import type { Collection, Game, Listed } from "./types";

interface Props {
  game: Game;
  collection: Collection;
  id: string | undefined;
}

export function CollectionPage({ game, collection, id }: Props): JSX.Element {
  const { name } = collection;
  const [search, setSearch] = useState("");
  const load = useCallback(
    () => get<Listed[]>("records", { collection: name, search }),
    [name, search],
  );
  const { value: listed, error } = useAnswer(load, game.revision);
  const rows = useMemo(() => {
    const locations = game.problems
      .map(({ record }) => record)
      .filter((location) => location?.collection === name);
    const withErrors = new Set(locations.map((location) => location?.id));
    return (listed ?? []).map((each) => ({ ...each, hasError: withErrors.has(each.id) }));
  }, [listed, game.problems, name]);
  const choose = (chosen: string) => replaceRoute("content", name, chosen);
  const chooseFirst = async () => {
    const [first] = await load();
    if (first) choose(first.id);
  };
  useKeys({ n: () => addRecord(collection) });
  return (
    <>
      <section class="index">
        <header>
          <Search
            name={`Search ${name}`}
            text={search}
            change={setSearch}
            enter={() => attempt(chooseFirst())}
          />
          <button title="n" onClick={() => addRecord(collection)}>
            Add
          </button>
        </header>
        <LongList name={name} rows={rows} chosen={id} choose={choose} />
        <footer class={error && "fault"}>
          {error ??
            (listed &&
              `${listed.length.toLocaleString("en")} of ${collection.count.toLocaleString("en")}`)}
        </footer>
      </section>
      {id === undefined ? (
        <section class="detail">
          <h1>{collection.shape.title ?? name}</h1>
          <p>{collection.shape.description}</p>
          <p class="empty">
            Defined by {collection.package || "the game"}. Choose a record, or add one with{" "}
            <kbd>n</kbd>.
          </p>
        </section>
      ) : (
        <RecordView key={id} collection={collection} id={id} />
      )}
    </>
  );
}
