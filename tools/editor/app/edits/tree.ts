// A JSON value in which each item and member has a key that it keeps while others come and go.
import { type Json, same } from "../json";
import { matchItems } from "./matching";

export type Tree = null | boolean | number | bigint | string | Branch;

export interface Branch {
  isList: boolean;
  parts: Part[];
}

export interface Part {
  key: string;
  /** Of a member. */
  name?: string;
  tree: Tree;
}

// Keys outlive the page, with the edits that use them.
const page = crypto.randomUUID().slice(0, 8);
let made = 0;

export function newKey(): string {
  return `${page}-${(made += 1)}`;
}

export function isBranch(tree: Tree | undefined): tree is Branch {
  return typeof tree === "object" && tree !== null;
}

export function partsOf(tree: Tree | undefined): Part[] {
  return isBranch(tree) ? tree.parts : [];
}

export function plain(tree: Tree): Json {
  if (!isBranch(tree)) return tree;
  if (tree.isList) return tree.parts.map((part) => plain(part.tree));
  return Object.fromEntries(tree.parts.map((part) => [part.name ?? "", plain(part.tree)]));
}

export function treeOf(value: Json, keyAt: (at: number) => string = newKey): Tree {
  if (typeof value !== "object" || value === null) return value;
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(([name, inner], at) => ({
    key: keyAt(at),
    name: isList ? undefined : name,
    tree: treeOf(inner, keyAt),
  }));
  return { isList, parts };
}

/** Its keys are the same each time, so that an edit finds its item once the default is written. */
export function treeOfDefault(value: Json): Tree {
  return treeOf(value, (at) => `default-${at}`);
}

/** `value`, with the keys of those parts of `old` that are still there. */
export function follow(old: Tree | undefined, value: Json): Tree {
  if (!isBranch(old) || typeof value !== "object" || value === null) return treeOf(value);
  if (old.isList !== Array.isArray(value)) return treeOf(value);
  const was = plain(old);
  if (same(was, value)) return old;
  const next = (source: Part | undefined, inner: Json, name?: string): Part => ({
    key: source?.key ?? newKey(),
    name,
    tree: follow(source?.tree, inner),
  });
  if (Array.isArray(value)) {
    const sources = matchItems(was as Json[], value);
    const parts = value.map((inner, at) => next(old.parts[sources.get(at) ?? -1], inner));
    return { isList: true, parts };
  }
  const named = new Map(old.parts.map((part) => [part.name, part]));
  const parts = Object.entries(value).map(([name, inner]) => next(named.get(name), inner, name));
  return { isList: false, parts };
}
