// The frame of the page: the two bars, and whichever page the address names.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { AddOnView } from "./add_ons";
import { isServed } from "./api";
import { CollectionPage } from "./content/collection_page";
import { ProblemsPage } from "./content/places";
import { game as seenGame } from "./content/store";
import type { Game } from "./content/types";
import type { Direction } from "./edits/history";
import { isStoring } from "./edits/queue";
import { Unstored, UnstoredCount } from "./edits/unstored";
import { KeyHelp } from "./key_help";
import { focus, useKeys } from "./keys";
import { Controls, RunState } from "./live/controls";
import { EntitiesPage } from "./live/entities_page";
import { HealthBanner } from "./live/health";
import { PlanPage } from "./live/plan_page";
import { PluginsPage } from "./live/plugins_page";
import { ResourcesPage } from "./live/resources_page";
import { run } from "./live/store";
import { isLivePage, pagesOf } from "./pages";
import { Palette } from "./palette";
import { href, route, replaceRoute } from "./route";
import { nextStepName, undoOrRedo } from "./undo";
import { Dialog, openDialog } from "./widgets/dialog";
import { Notices } from "./widgets/notices";

function EmptyPage({ text }: { text: string }): JSX.Element {
  return (
    <section class="detail">
      <p class="empty">{text}</p>
    </section>
  );
}

function LivePage(): JSX.Element {
  const [page, name] = route.value;
  const now = run.value;
  if (!now)
    return (
      <EmptyPage text="The game is not running. Start it with holm run, and it shows up here." />
    );
  if (page === "entities") return <EntitiesPage key={now.pid} run={now} id={name} />;
  if (page === "resources") return <ResourcesPage key={now.pid} run={now} type={name} />;
  return page === "plan" ? <PlanPage run={now} /> : <PluginsPage run={now} name={name} />;
}

function Page({ game }: { game: Game }): JSX.Element {
  const [page = "", first, second] = route.value;
  if (isLivePage(route.value)) return <LivePage />;
  if (page === "problems") return <ProblemsPage game={game} />;
  const collection = game.collections.find(({ name }) => name === first);
  if (page === "content" && collection)
    return <CollectionPage key={first} game={game} collection={collection} id={second} />;
  const panel = game.panels.find((each) => each.package === first && each.name === second);
  if (page !== "panel" || !panel) return <EmptyPage text="The game has no such page." />;
  return (
    <section class="detail wide">
      <h1>{panel.name}</h1>
      <AddOnView addOn={panel} />
    </section>
  );
}

function SideBar({ game }: { game: Game }): JSX.Element {
  const pages = pagesOf(game, run.value?.status.value);
  return (
    <nav>
      {pages.map(({ group, title, parts, count, hasErrors }, at) => (
        <>
          {group !== pages[at - 1]?.group && <h2>{group}</h2>}
          <a
            href={href(...parts)}
            aria-current={parts.every((part, depth) => part === route.value[depth])}
          >
            <span>{title}</span>{" "}
            <small class={hasErrors ? "alarm" : ""}>{count?.toLocaleString("en")}</small>
          </a>
        </>
      ))}
    </nav>
  );
}

function UndoRedoButton({ direction, verb }: { direction: Direction; verb: string }): JSX.Element {
  const name = nextStepName(direction);
  return (
    <button disabled={!name} title={`${verb} ${name}`} onClick={() => undoOrRedo(direction)}>
      {verb}
    </button>
  );
}

function TopBar({ game }: { game: Game }): JSX.Element {
  const status = run.value?.status.value;
  const showPalette = () => openDialog("Go to", <Palette pages={pagesOf(game, status)} />);
  const showKeys = () => openDialog("Keys", <KeyHelp />);
  useKeys({
    "Ctrl+K": showPalette,
    "Ctrl+Z": () => undoOrRedo("undo"),
    "Ctrl+Shift+Z": () => undoOrRedo("redo"),
    "?": showKeys,
    Escape: () => focus(".rows"),
  });
  return (
    <header class="top">
      <b>
        <img src="icon.svg" alt="" /> {game.name}
      </b>
      <button onClick={showPalette}>
        Go to <kbd>Ctrl+K</kbd>
      </button>
      <UndoRedoButton direction="undo" verb="Undo" />
      <UndoRedoButton direction="redo" verb="Redo" />
      <UnstoredCount />
      <span class="spacer" />
      <RunState run={run.value} />
      {run.value && status && <Controls run={run.value} status={status} />}
      <button aria-label="Keys" title="Keys" onClick={showKeys}>
        ?
      </button>
    </header>
  );
}

export function Shell(): JSX.Element {
  const game = seenGame.value;
  const isLost = route.value.length === 0;
  useEffect(() => {
    if (!game) return;
    document.title = `${game.name} – Holm`;
    const fullest = game.collections.toSorted((left, right) => right.count - left.count)[0];
    if (isLost) replaceRoute(...(fullest ? ["content", fullest.name] : ["entities"]));
  }, [game, isLost]);
  return (
    <>
      {!isServed.value && (
        <p class="banner" role="alert">
          holm editor has ended. Start it again, and open the address that it prints.
        </p>
      )}
      {game && <TopBar game={game} />}
      {game && !isLost && (
        <main aria-busy={isStoring}>
          <SideBar game={game} />
          <Page game={game} />
        </main>
      )}
      <Unstored />
      {run.value && <HealthBanner run={run.value} />}
      <Dialog />
      <Notices />
    </>
  );
}
