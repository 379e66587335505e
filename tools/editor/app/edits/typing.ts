// What a typed text means.
import { type Json, parse, type Slot } from "../json";
import type { Shape } from "../shapes";
import type { Change } from "./changes";
import { newKey, treeOf } from "./tree";

/** What an input is for: a value, a member's name, or the name of a new member with this value. */
export type Purpose = { kind: "set" } | { kind: "rename" } | { kind: "insert"; value: Json };

export interface Typed {
  text: string;
  syntax: Shape["kind"];
  isRequired: boolean;
  purpose: Purpose;
}

function readNumber(text: string, isWhole: boolean, isLive: boolean): Json {
  if (isLive && /^(NaN|-?Infinity)$/.test(text)) return text;
  if (/^-?\d{16,}$/.test(text)) return BigInt(text);
  const number = Number(text);
  if (text === "" || !Number.isFinite(number))
    throw new Error("Write a number, such as 12 or 0.5.");
  if (isWhole && !Number.isInteger(number)) throw new Error("Write a whole number.");
  return number;
}

/** Throws if the text means no value. */
export function readTyped(typed: Typed, isLive: boolean): Slot {
  const { syntax, isRequired } = typed;
  const text = syntax === "string" ? typed.text : typed.text.trim();
  if (syntax === "entity") return text || null;
  if (text === "" && !isRequired) return undefined;
  if (syntax === "any") return parse(text);
  const isWhole = syntax === "integer";
  return isWhole || syntax === "number" ? readNumber(text, isWhole, isLive) : text;
}

/** An empty name asks for none. */
export function changeFor(purpose: Purpose, value: Slot): Change | undefined {
  if (purpose.kind === "set") return { kind: "set", value };
  if (typeof value !== "string" || value === "") return undefined;
  if (purpose.kind === "rename") return { kind: "rename", name: value };
  return { kind: "insert", part: { key: newKey(), name: value, tree: treeOf(purpose.value) } };
}
