// A list of effects, each with the form of its kind, or with its package's own editor.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { AddOnView, type EffectHandle } from "../add_ons";
import { game } from "../content/store";
import type { AddOn } from "../content/types";
import { locate } from "../edits/changes";
import { expectedTree, requestAndWait } from "../edits/queue";
import { plain } from "../edits/tree";
import { member, withMember } from "../json";
import { anything, startingValue } from "../shapes";
import { append, type Binding, bindItem, bindMember, nameOf } from "./binding";
import { Items } from "./lists";
import { Fields, Diagnostics, Value } from "./value";

interface Props {
  binding: Binding;
}

function OwnEditor({ binding, addOn }: Props & { addOn: AddOn }): JSX.Element {
  const latest = useRef(binding);
  useLayoutEffect(() => {
    latest.current = binding;
  });
  const effect = useMemo(
    (): EffectHandle => ({
      get value() {
        // So that each of several quick changes builds on the last.
        const { subject, address, value } = latest.current;
        const part = locate(expectedTree(subject), address)?.part;
        return part ? plain(part.tree) : value;
      },
      set: (field, value) =>
        requestAndWait(
          bindMember(latest.current, field, anything, false),
          { kind: "set", value },
          true,
        ),
    }),
    [],
  );
  return (
    <AddOnView addOn={addOn} effect={effect} stamp={binding.value}>
      <Fields binding={binding} class="nested" except="kind" />
    </AddOnView>
  );
}

function Effect({ list, at }: { list: Binding; at: number }): JSX.Element {
  const untyped = bindItem(list, at, anything);
  const kind = game.value?.effects.find(({ name }) => name === member(untyped.value, "kind"));
  if (!kind) return <Value binding={untyped} />;
  const binding = { ...untyped, shape: kind.shape };
  const addOn = game.value?.effect_editors.find(({ name }) => name === kind.name);
  return (
    <div class="value effect" key={kind.name}>
      <header>
        <b class="id">{kind.name}</b> <small>{kind.shape.description}</small>
      </header>
      {addOn ? (
        <OwnEditor binding={binding} addOn={addOn} />
      ) : (
        <Fields binding={binding} class="nested" except="kind" />
      )}
      <Diagnostics binding={binding} isWhole={addOn !== undefined} />
    </div>
  );
}

export function EffectList({ binding }: Props): JSX.Element {
  const kinds = game.value?.effects ?? [];
  const add = (select: HTMLSelectElement) => {
    const kind = kinds[select.selectedIndex - 1];
    select.selectedIndex = 0;
    if (!kind) return;
    const effect = { kind: kind.name, ...withMember(startingValue(kind.shape), "kind", undefined) };
    append(binding, effect);
  };
  return (
    <Items binding={binding} item={(at) => <Effect list={binding} at={at} />}>
      <select
        class="add"
        aria-label={`Add to ${nameOf(binding)}`}
        onChange={(event) => add(event.currentTarget)}
        onKeyDown={(event) => {
          // A closed list would otherwise add the first kind at the first key.
          if (!/^(Arrow.*|Enter|.)$/.test(event.key) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          event.currentTarget.showPicker();
        }}
      >
        <option>+ Add an effect</option>
        {kinds.map(({ name, shape }) => (
          <option title={shape.description}>{name}</option>
        ))}
      </select>
    </Items>
  );
}
