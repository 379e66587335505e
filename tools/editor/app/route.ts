// The part of the address after #, such as /content/weapons/wand.
import { signal } from "@preact/signals";

function current(): string[] {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const route = signal(current());
addEventListener("hashchange", () => (route.value = current()));

export function href(...parts: string[]): string {
  return ["#", ...parts.map(encodeURIComponent)].join("/");
}

export function navigate(...parts: string[]): void {
  location.hash = href(...parts);
  route.value = parts;
}

/** Leaves no trace in the browser's history. */
export function replaceRoute(...parts: string[]): void {
  location.replace(href(...parts));
  route.value = parts;
}
