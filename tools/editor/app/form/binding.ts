// How the widgets of a form reach the value that they show.
import { createContext } from "preact";

import type { Problem } from "../content/types";
import { member, type Path, type Slot, withMember } from "../json";
import type { Shape } from "../shapes";

/** A change is a function, so that each of several quick ones sees the result of the last. */
export type Edit = (old: Slot) => Slot;

export interface Binding {
  shape: Shape;
  value: Slot;
  path: Path;
  isRequired: boolean;
  /** Fails with the reason if the value was not stored. */
  update: (edit: Edit) => Promise<void>;
}

export const Form = createContext<{ problems: Problem[]; isLive: boolean }>({
  problems: [],
  isLive: false,
});

/** What is written, or else what stands for it. */
export function effective({ value, shape }: Binding): Slot {
  return value ?? shape.default;
}

export function nameOf({ path }: Binding): string {
  return path.join(".");
}

export function bindMember(
  outer: Binding,
  key: string,
  shape: Shape,
  isRequired: boolean,
): Binding {
  return {
    shape,
    isRequired,
    value: member(effective(outer), key),
    path: [...outer.path, key],
    update: (edit) =>
      outer.update((old) => {
        const whole = old ?? outer.shape.default;
        return withMember(whole, key, edit(member(whole, key)));
      }),
  };
}

export function updateList(list: Binding, edit: (items: Slot[]) => Slot[]): Promise<void> {
  return list.update((old) => {
    const items = old ?? list.shape.default;
    return edit(Array.isArray(items) ? items : []).filter((item) => item !== undefined);
  });
}

export function bindItem(list: Binding, at: number, shape: Shape): Binding {
  const items = effective(list);
  return {
    shape,
    isRequired: true,
    value: Array.isArray(items) ? items[at] : undefined,
    path: [...list.path, at],
    update: (edit) => updateList(list, (old) => old.toSpliced(at, 1, edit(old[at]))),
  };
}
