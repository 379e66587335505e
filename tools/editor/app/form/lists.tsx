// Lists, and objects whose keys are the user's.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { isObject, member, type Slot, withMember } from "../json";
import { anything, startingValue } from "../shapes";
import { attempt } from "../widgets/notices";
import { type Binding, bindItem, bindMember, effective, nameOf, updateList } from "./binding";
import { Value } from "./value";

interface Props {
  binding: Binding;
}

const pageSize = 50;

function Paged({ count, row }: { count: number; row: (at: number) => JSX.Element }): JSX.Element {
  const [shown, setShown] = useState(pageSize);
  return (
    <>
      {Array.from({ length: Math.min(count, shown) }, (_, at) => row(at))}
      {count > shown && (
        <button class="add" onClick={() => setShown(shown * 2)}>
          Show more of {count.toLocaleString("en")}
        </button>
      )}
    </>
  );
}

interface ToolProps {
  name: string;
  sign: string;
  act: () => Promise<void>;
  disabled?: boolean;
}

function Tool({ name, sign, act, disabled }: ToolProps): JSX.Element {
  return (
    <button
      class="small"
      aria-label={name}
      title={name}
      disabled={disabled}
      onClick={() => attempt(act())}
    >
      {sign}
    </button>
  );
}

function countOf(list: Binding): number {
  const items = effective(list);
  return Array.isArray(items) ? items.length : 0;
}

interface ItemsProps extends Props {
  item: (at: number) => JSX.Element;
  /** What adds an item. */
  children: ComponentChildren;
}

export function Items({ binding, item, children }: ItemsProps): JSX.Element {
  const { minItems = 0, maxItems = Infinity } = binding.shape;
  const count = countOf(binding);
  const isFixed = count === minItems && count === maxItems;
  const raise = (at: number) =>
    updateList(binding, (old) => old.toSpliced(at - 1, 2, old[at], old[at - 1]));
  const remove = (at: number) => updateList(binding, (old) => old.toSpliced(at, 1));
  const row = (at: number) => (
    <div class="item" key={at}>
      {item(at)}
      {!isFixed && (
        <>
          <Tool
            name={`Move ${nameOf(binding)}.${at} up`}
            sign="↑"
            act={() => raise(at)}
            disabled={at === 0}
          />
          <Tool name={`Remove ${nameOf(binding)}.${at}`} sign="×" act={() => remove(at)} />
        </>
      )}
    </div>
  );
  const isCompact = isFixed && ["number", "integer"].includes(binding.shape.element?.kind ?? "");
  return (
    <div class={isCompact ? "items compact" : "items"}>
      <Paged count={count} row={row} />
      {count < maxItems && children}
    </div>
  );
}

export function ItemList({ binding }: Props): JSX.Element {
  const element = binding.shape.element ?? anything;
  const add = () => updateList(binding, (old) => [...old, startingValue(element)]);
  return (
    <Items binding={binding} item={(at) => <Value binding={bindItem(binding, at, element)} />}>
      <button class="add" aria-label={`Add to ${nameOf(binding)}`} onClick={() => attempt(add())}>
        + Add
      </button>
    </Items>
  );
}

/** A key as a value of its own, so that it gets a picker if it is a reference. */
function bindKey(map: Binding, key: string | undefined): Binding {
  const move = (old: Slot, name: Slot): Slot => {
    if (typeof name !== "string" || name === "" || name === key) return old;
    if (member(old, name) !== undefined) throw new Error(`There is a "${name}" already.`);
    if (key === undefined)
      return withMember(old, name, startingValue(map.shape.element ?? anything));
    return withMember(withMember(old, key, undefined), name, member(old, key));
  };
  const shape = map.shape.key ?? anything;
  return {
    shape: shape.kind === "any" ? { ...shape, kind: "string" } : shape,
    value: key,
    isRequired: key !== undefined,
    path: [...map.path, key === undefined ? "new key" : `key ${key}`],
    update: (edit) => map.update((old) => move(old ?? map.shape.default, edit(key))),
  };
}

export function MapList({ binding }: Props): JSX.Element {
  const value = effective(binding);
  const keys = Object.keys(isObject(value) ? value : {});
  const row = (at: number) => {
    const key = keys[at] ?? "";
    const inner = bindMember(binding, key, binding.shape.element ?? anything, true);
    return (
      <div class="item" key={key}>
        <Value binding={bindKey(binding, key)} />
        <Value binding={inner} />
        <Tool name={`Remove ${nameOf(inner)}`} sign="×" act={() => inner.update(() => undefined)} />
      </div>
    );
  };
  return (
    <div class="items">
      <Paged count={keys.length} row={row} />
      <div class="item">
        <small>Add</small>
        <Value binding={bindKey(binding, undefined)} />
      </div>
    </div>
  );
}
