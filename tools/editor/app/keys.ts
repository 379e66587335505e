import { useLayoutEffect } from "preact/hooks";

const whileTyping = ["Ctrl+K", "F2", "Escape"];

function nameOf(event: KeyboardEvent): string {
  if (!event.ctrlKey && !event.metaKey) return event.key;
  return `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
}

const texts = "input:not([type=checkbox]), textarea, select, [contenteditable]";

/** The control of a form that had the focus last, until the user goes elsewhere. */
let lastControl: Element | undefined;
addEventListener("focusin", ({ target }) => {
  const isControl = target instanceof Element && target.closest(".form, .add-on, .unstored");
  lastControl = isControl ? target : undefined;
});
for (const leaving of ["pointerdown", "hashchange"])
  addEventListener(leaving, () => (lastControl = undefined));

function isForPage(name: string, event: KeyboardEvent): boolean {
  const target = event.composedPath()[0] as Element;
  if (name.endsWith("+Z")) return !target.matches("[data-draft], [type=search]");
  if (whileTyping.includes(name)) return true;
  // One whose control has gone from under the keys may not have noticed yet.
  const meant = target === document.body ? (lastControl ?? target) : target;
  return name === "Delete" ? meant.matches("body, .rows") : !meant.matches(texts);
}

/** Shortcuts, for as long as the component is shown. None takes a key from one who is typing. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const name = nameOf(event);
      if (!Object.hasOwn(actions, name) || event.altKey || event.defaultPrevented) return;
      if (document.querySelector("dialog[open]") || !isForPage(name, event)) return;
      event.preventDefault();
      actions[name]?.();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

export function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}
