// JSON whose 64-bit integers keep every digit.

export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}
/** Undefined is a value that is not written. */
export type Slot = Json | undefined;
export type Path = (string | number)[];

declare global {
  interface JSON {
    rawJSON(text: string): unknown;
  }
}

export function parse(text: string): Json {
  if (!/\d{16}/.test(text)) return JSON.parse(text) as Json;
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value;
  }) as Json;
}

export function stringify(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) =>
    typeof inner === "bigint" ? JSON.rawJSON(String(inner)) : inner,
  );
}

/** The same text for the same value, whatever the order of its members. */
export function canonical(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(
    ([key, inner]) => `${canonical(key)}:${canonical(inner)}`,
  );
  return `{${members.sort().join()}}`;
}

export function isObject(value: Slot): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field may be called "constructor". */
export function member(value: Slot, key: string): Slot {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function withMember(value: Slot, key: string, inner: Slot): JsonObject {
  const members = new Map(isObject(value) ? Object.entries(value) : []);
  if (inner === undefined) members.delete(key);
  else members.set(key, inner);
  return Object.fromEntries(members);
}

export function same(left: Slot, right: Slot): boolean {
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((each, at) => same(each, right[at]));
  if (!isObject(left) || !isObject(right)) return left === right;
  return Object.keys({ ...left, ...right }).every((key) =>
    same(member(left, key), member(right, key)),
  );
}
