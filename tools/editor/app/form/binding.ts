// How the widgets of a form reach the value that they show.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Diagnostic } from "../content/types";
import type { Address, Step } from "../edits/changes";
import { request, type Target } from "../edits/queue";
import type { Subject } from "../edits/subject";
import { newKey, type Part, partsOf, type Tree, treeOf, treeOfDefault } from "../edits/tree";
import { changeFor, type Purpose } from "../edits/typing";
import { type Json, member, type Slot } from "../json";
import { anything, type Shape } from "../shapes";

export interface Binding extends Target {
  shape: Shape;
  value: Slot;
  /** The value, with its keys. */
  tree: Tree | undefined;
  isRequired: boolean;
  purpose: Purpose;
}

export const FormDiagnostics = createContext<Diagnostic[]>([]);

export function useDiagnostics({ path }: Binding, withParts: boolean): Diagnostic[] {
  return useContext(FormDiagnostics).filter(
    ({ record }) =>
      record &&
      (withParts || record.path.length === path.length) &&
      path.every((step, depth) => step === record.path[depth]),
  );
}

/** What is written, or else what stands for it. */
export function effective({ value, shape }: Binding): Slot {
  return value ?? shape.default;
}

export function shownParts({ tree, shape }: Binding): Part[] {
  return partsOf(tree ?? treeOfDefault(shape.default ?? null));
}

export function nameOf({ path }: Binding): string {
  return path.join(".");
}

/** Such as a vector, in which the place is what an item means. */
export function hasFixedLength(list: Binding): boolean {
  const { minItems = 0, maxItems } = list.shape;
  return minItems === maxItems && shownParts(list).length === maxItems;
}

export function bindSubject(subject: Subject, shape: Shape): Binding {
  return {
    subject,
    shape,
    address: [],
    path: [],
    value: subject.value.value,
    tree: subject.tree.value,
    isRequired: true,
    purpose: { kind: "set" },
  };
}

function addressIn({ address, value, shape }: Binding, step: Step): Address {
  if ((value ?? null) !== null) return [...address, step];
  const empty = shape.kind === "list" || shape.kind === "effects" ? [] : {};
  return [...address, { ...step, fallback: shape.default ?? empty }];
}

/** A field, which need not be written. */
export function bindMember(
  outer: Binding,
  name: string,
  shape: Shape,
  isRequired: boolean,
): Binding {
  return {
    ...outer,
    shape,
    isRequired,
    value: member(effective(outer), name),
    tree: shownParts(outer).find((part) => part.name === name)?.tree,
    path: [...outer.path, name],
    address: addressIn(outer, { at: name }),
  };
}

/** What a list or a map has in that place now, wherever it goes later. */
export function bindItem(outer: Binding, at: number, shape: Shape): Binding {
  const { key, name, tree } = shownParts(outer)[at] ?? {};
  const whole = effective(outer);
  return {
    ...outer,
    shape,
    isRequired: true,
    value: Array.isArray(whole) ? whole[at] : member(whole, name ?? ""),
    tree,
    path: [...outer.path, name ?? at],
    address: addressIn(outer, name === undefined && hasFixedLength(outer) ? { at } : { key }),
  };
}

/** The place of an item that is yet to come. */
export function bindNew(outer: Binding): Binding {
  const address = addressIn(outer, {});
  return { ...outer, shape: anything, value: undefined, tree: undefined, address };
}

/** With no value, it is removed. */
export function setValue(binding: Binding, value: Slot): void {
  const change = changeFor(binding.purpose, value);
  if (change) request(binding, change);
}

export function append(list: Binding, value: Json): void {
  request(bindNew(list), { kind: "insert", part: { key: newKey(), tree: treeOf(value) } });
}
