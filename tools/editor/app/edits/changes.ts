// Changes to a tree. They are data, so that they can wait, and outlive the page.
import { type Json, type Path } from "../json";
import {
  type Branch,
  follow,
  isBranch,
  newKey,
  type Part,
  plain,
  type Tree,
  treeOfDefault,
} from "./tree";

/** From a list or an object to one of its parts. With neither `key` nor `at`, to a new one. */
export interface Step {
  key?: string;
  /** For a part that cannot move: a field's name, or an index in a list of fixed length. */
  at?: string | number;
  /** What stands for the list or object, if that is not written. */
  fallback?: Json;
}

export type Address = Step[];

/** `before` is the key of the part that is to follow. With no value, `set` removes. */
export type Change =
  | { kind: "set"; value?: Json }
  | { kind: "insert"; part: Part; before?: string }
  | { kind: "move"; before?: string }
  | { kind: "rename"; name: string };

export interface Operation {
  address: Address;
  change: Change;
}

export const targetIsGone =
  "What this was meant for has been removed, or cannot be told from its neighbours any more.";

interface Level {
  branch: Branch;
  step: Step;
  /** -1 if there is no such part yet. */
  index: number;
}

interface Place {
  levels: Level[];
  /** The names and indices that the address means now. */
  path: Path;
  part: Part | undefined;
  /** False if the way leads through a default. */
  isWritten: boolean;
}

function indexIn({ parts }: Branch, { key, at }: Step): number {
  if (typeof at === "number") return at < parts.length ? at : -1;
  return parts.findIndex((part) => (at === undefined ? part.key === key : part.name === at));
}

export function locate(root: Tree | undefined, address: Address): Place | undefined {
  const place: Place = { levels: [], path: [], part: undefined, isWritten: true };
  let tree = root;
  for (const step of address) {
    if ((tree ?? null) === null && step.fallback !== undefined) {
      tree = treeOfDefault(step.fallback);
      place.isWritten = false;
    }
    if (!isBranch(tree)) return undefined;
    if (step.at !== undefined && tree.isList !== (typeof step.at === "number")) return undefined;
    const index = indexIn(tree, step);
    if (index < 0 && (step.key !== undefined || typeof step.at === "number")) return undefined;
    place.levels.push({ branch: tree, step, index });
    place.part = tree.parts[index];
    place.path.push(step.at ?? place.part?.name ?? index);
    tree = place.part?.tree;
  }
  return place;
}

/** For a tree of the same value with other keys. */
export function translate(address: Address, from?: Tree, to?: Tree): Address {
  const path = locate(from, address)?.path ?? [];
  return address.map((step, depth) => {
    if (step.key === undefined || depth >= path.length) return step;
    const way = path.slice(0, depth + 1).map((at) => ({ at }));
    return { ...step, key: locate(to, way)?.part?.key ?? step.key };
  });
}

function withTree({ branch: { parts }, step, index }: Level, tree: Tree): Part[] {
  const old = parts[index];
  if (old) return parts.with(index, { ...old, tree });
  return [...parts, { key: newKey(), name: String(step.at), tree }];
}

function inserted(parts: Part[], part: Part, before: string | undefined): Part[] {
  const at = parts.findIndex(({ key }) => key === before);
  if (at < 0 && before !== undefined) throw new Error(targetIsGone);
  return parts.toSpliced(at < 0 ? parts.length : at, 0, part);
}

function checkName({ isList, parts }: Branch, { key, name }: Part): void {
  if (isList !== (name === undefined)) throw new Error(targetIsGone);
  if (name !== undefined && parts.some((other) => other.name === name && other.key !== key))
    throw new Error(`There is a "${name}" already.`);
}

/** The level's new parts, and the step and the change that bring back the old. */
function changed(level: Level, change: Change): [Part[], Step, Change] {
  const { branch, step, index } = level;
  const { parts } = branch;
  const part = parts[index];
  if (change.kind === "insert") {
    checkName(branch, change.part);
    return [inserted(parts, change.part, change.before), { key: change.part.key }, { kind: "set" }];
  }
  const restore: Change = { kind: "set", value: part && plain(part.tree) };
  if (change.kind === "set" && change.value !== undefined)
    return [withTree(level, follow(part?.tree, change.value)), step, restore];
  if (!part) return [parts, step, restore];
  if (change.kind === "rename") {
    const renamed = { ...part, name: change.name };
    checkName(branch, renamed);
    return [parts.with(index, renamed), step, { kind: "rename", name: part.name ?? "" }];
  }
  const others = parts.toSpliced(index, 1);
  const before = others[index]?.key;
  if (change.kind === "set") return [others, {}, { kind: "insert", part, before }];
  return [inserted(others, part, change.before), step, { kind: "move", before }];
}

export interface Applied extends Pick<Place, "path" | "isWritten"> {
  tree: Tree;
  undo: Operation;
}

/** Throws if it cannot be done. */
export function apply(root: Tree | undefined, { address, change }: Operation): Applied {
  const place = locate(root, address);
  const last = place?.levels.pop();
  if (!place || !last) throw new Error(targetIsGone);
  const [parts, step, undo] = changed(last, change);
  const tree = place.levels.reduceRight<Tree>(
    (inner, level) => ({ ...level.branch, parts: withTree(level, inner) }),
    { ...last.branch, parts },
  );
  const { path, isWritten } = place;
  return { tree, path, isWritten, undo: { address: address.with(-1, step), change: undo } };
}
