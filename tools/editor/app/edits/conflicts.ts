// Whether an edit to a file would undo, or rest on, a change that the user has not seen.
import { canonical, type Slot } from "../json";
import { type Address, locate } from "./changes";
import { plain, type Tree } from "./tree";

export interface Seen {
  /** What the edit replaces. Empty if nothing is written there. */
  value: string;
  /**
   * The other texts of the items that it is inside. With no id, these are all that tells an item
   * that was changed from another that was put in its place.
   */
  context: string;
}

function textOf(value: Slot): string {
  return value === undefined ? "" : canonical(value);
}

export function seenAt(tree: Tree | undefined, address: Address): Seen {
  const place = locate(tree, address);
  const texts = (place?.levels ?? []).flatMap(({ branch: { parts }, index }, depth, levels) => {
    const isItem = levels[depth - 1]?.branch.isList;
    if (!isItem || parts.some(({ name }) => name === "id")) return [];
    return parts.flatMap(({ name, tree: text }, at) =>
      name !== undefined && at !== index && typeof text === "string"
        ? [`${name} ${canonical(text)}`]
        : [],
    );
  });
  return { value: textOf(place?.part && plain(place.part.tree)), context: texts.sort().join(", ") };
}

/** The user knows of their own changes. */
export function seenAfter(seen: Seen, address: Address, before: Tree, after: Tree): Seen {
  const [old, fresh] = [seenAt(before, address), seenAt(after, address)];
  return {
    value: seen.value === old.value ? fresh.value : seen.value,
    context: seen.context === old.context ? fresh.context : seen.context,
  };
}

/** The question for the user, if there is one. */
export function conflictOf(
  seen: Seen,
  tree: Tree,
  address: Address,
  wanted: Slot,
): string | undefined {
  const { value, context } = seenAt(tree, address);
  if (value === textOf(wanted)) return undefined;
  if (context !== seen.context)
    return `This item has changed on disk, and now has ${context || "no texts"} and here ${value || "nothing"}. Enter stores yours in it; Esc discards yours.`;
  if (value !== seen.value)
    return `This has changed on disk, to ${value || "nothing"}. Enter stores yours; Esc keeps that.`;
  return undefined;
}
