import type { JSX } from "preact";

const keys = [
  ["Ctrl+K", "Go to any page or record"],
  ["/", "Search the list"],
  ["↑ ↓", "Move in a list, or show what a field can hold"],
  ["Enter", "Go from the list to the form; store a field"],
  ["Tab", "Go to the next field; take the marked suggestion"],
  ["Esc", "Take back what is typed; go back to the list"],
  ["Shift+Enter", "Begin a new line in a text"],
  ["n, c", "Add a record; clone it"],
  ["F2, Delete", "Rename it everywhere; delete it"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo; redo"],
  ["[, ]", "Page through the entities"],
  ["p, ., s", "Pause or resume; step; save the game"],
] as const;

export function KeyHelp(): JSX.Element {
  return (
    <div class="question">
      <h2>Keys</h2>
      <table>
        {keys.map(([names, meaning]) => (
          <tr>
            <td>
              {names.split(", ").map((name) => (
                <kbd>{name}</kbd>
              ))}
            </td>
            <td>{meaning}</td>
          </tr>
        ))}
      </table>
    </div>
  );
}
