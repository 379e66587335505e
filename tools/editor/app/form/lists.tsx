// Lists, and objects whose keys are the user's.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import { request } from "../edits/queue";
import { anything, startingValue } from "../shapes";
import {
  append,
  type Binding,
  bindItem,
  bindNew,
  hasFixedLength,
  nameOf,
  setValue,
  shownParts,
} from "./binding";
import { Value } from "./value";

interface Props {
  binding: Binding;
}

const pageSize = 50;

function Paged({ count, row }: { count: number; row: (at: number) => JSX.Element }): JSX.Element {
  const [shown, setShown] = useState(pageSize);
  // The browser takes the focus from a row that moves.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused instanceof HTMLElement && document.activeElement === document.body) focused.focus();
  });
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
  act: () => void;
  disabled?: boolean;
}

function Tool({ name, sign, act, disabled }: ToolProps): JSX.Element {
  return (
    <button class="small" aria-label={name} title={name} disabled={disabled} onClick={act}>
      {sign}
    </button>
  );
}

interface ItemsProps extends Props {
  item: (at: number) => JSX.Element;
  /** What adds an item. */
  children: ComponentChildren;
}

export function Items({ binding, item, children }: ItemsProps): JSX.Element {
  const { maxItems = Infinity } = binding.shape;
  const parts = shownParts(binding);
  const count = parts.length;
  const isFixed = hasFixedLength(binding);
  const row = (at: number) => {
    const own = bindItem(binding, at, anything);
    return (
      <div class="item" key={own.address.at(-1)?.key ?? at}>
        {item(at)}
        {!isFixed && (
          <>
            <Tool
              name={`Move ${nameOf(own)} up`}
              sign="↑"
              act={() => request(own, { kind: "move", before: parts[at - 1]?.key })}
              disabled={at === 0}
            />
            <Tool name={`Remove ${nameOf(own)}`} sign="×" act={() => setValue(own, undefined)} />
          </>
        )}
      </div>
    );
  };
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
  const add = () => append(binding, startingValue(element));
  return (
    <Items binding={binding} item={(at) => <Value binding={bindItem(binding, at, element)} />}>
      <button class="add" aria-label={`Add to ${nameOf(binding)}`} onClick={add}>
        + Add
      </button>
    </Items>
  );
}

/** A member's name as a value of its own, so that it gets a picker if it is a reference. */
function bindName(map: Binding, member?: Binding): Binding {
  const shape = map.shape.key ?? anything;
  const name = member?.path.at(-1);
  return {
    ...(member ?? bindNew(map)),
    shape: shape.kind === "any" ? { ...shape, kind: "string" } : shape,
    value: name,
    tree: name,
    isRequired: member !== undefined,
    path: [...map.path, name === undefined ? "new key" : `key ${name}`],
    purpose: member
      ? { kind: "rename" }
      : { kind: "insert", value: startingValue(map.shape.element ?? anything) },
  };
}

export function MapList({ binding }: Props): JSX.Element {
  const parts = shownParts(binding);
  const row = (at: number) => {
    const inner = bindItem(binding, at, binding.shape.element ?? anything);
    return (
      <div class="item" key={parts[at]?.key}>
        <Value binding={bindName(binding, inner)} />
        <Value binding={inner} />
        <Tool name={`Remove ${nameOf(inner)}`} sign="×" act={() => setValue(inner, undefined)} />
      </div>
    );
  };
  return (
    <div class="items">
      <Paged count={parts.length} row={row} />
      <div class="item">
        <small>Add</small>
        <Value binding={bindName(binding)} />
      </div>
    </div>
  );
}
