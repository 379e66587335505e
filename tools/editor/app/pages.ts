// The pages that a game has, for the side bar and the palette.
import type { Game } from "./content/types";
import type { Status } from "./live/types";

export interface PageLink {
  group: "Content" | "Panels" | "Running game";
  title: string;
  parts: string[];
  count?: number;
  hasErrors?: boolean;
}

export function isLivePage([page = ""]: string[]): boolean {
  return ["entities", "resources", "plan", "plugins"].includes(page);
}

export function pagesOf(game: Game, status: Status | undefined): PageLink[] {
  const crashes = status?.plugins.reduce((sum, { faults }) => sum + Number(faults), 0) ?? 0;
  const group = "Running game";
  return [
    ...game.collections
      .toSorted((left, right) => left.name.localeCompare(right.name))
      .map(({ name, count }): PageLink => ({
        group: "Content",
        title: name,
        parts: ["content", name],
        count,
      })),
    {
      group: "Content",
      title: "Problems",
      parts: ["problems"],
      count: game.problem_count,
      hasErrors: game.problem_count > 0,
    },
    ...game.panels.map((panel): PageLink => ({
      group: "Panels",
      title: panel.name,
      parts: ["panel", panel.package, panel.name],
    })),
    { group, title: "Entities", parts: ["entities"], count: status && Number(status.entities) },
    { group, title: "Resources", parts: ["resources"] },
    { group, title: "Plan", parts: ["plan"] },
    {
      group,
      title: "Plugins",
      parts: ["plugins"],
      count: crashes || undefined,
      hasErrors: crashes > 0,
    },
  ];
}
