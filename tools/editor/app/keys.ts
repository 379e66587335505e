import { useLayoutEffect } from "preact/hooks";

const whileTyping = ["Ctrl+K", "F2", "Escape"];

function nameOf(event: KeyboardEvent): string {
  if (!event.ctrlKey && !event.metaKey) return event.key;
  return `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
}

/** Shortcuts, for as long as the component is shown. None takes a key from one who is typing. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const name = nameOf(event);
      if (!Object.hasOwn(actions, name) || event.altKey || event.defaultPrevented) return;
      if (document.querySelector("dialog[open]")) return;
      const target = event.target as Element;
      const isInText = target.matches("input:not([type=checkbox]), textarea, select");
      const hasDraft = target.matches("[data-draft], [type=search]");
      if (name.endsWith("+Z") ? hasDraft : isInText && !whileTyping.includes(name)) return;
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
