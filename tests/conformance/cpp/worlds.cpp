// Loads, scenes, states, Or and children.
#include <algorithm>

#include "parts.hpp"

namespace {

using holm::Context;

void travel(const deps::partner::Words& words, Context& ctx) {
  if (words.text == "save") ctx.save("user:saves/one.save", "Zoë");
  if (words.text == "load") ctx.load("user:saves/one.save");
  if (words.text == "list") ctx.list_saves("user:saves");
  if (words.text == "cut") ctx.change_scene("prefabs/cart.json");
  if (words.text == "fade") ctx.change_scene("cart", 0.5);
}

void travelled(Context& ctx, Notes notes, holm::Reader<holm::LoadOutcome> loads,
               holm::Reader<holm::SaveList> lists, holm::Reader<holm::SceneChanging> fades,
               holm::Reader<holm::SceneOutcome> scenes) {
  for (const holm::LoadOutcome& load : loads)
    note(ctx, notes, "loaded", {number(load.loaded)}, load.path);
  for (const holm::SaveList& list : lists) {
    for (const holm::SaveInfo& save : list.saves) {
      note(ctx, notes, "listed", {static_cast<double>(save.tick), static_cast<double>(save.time)},
           save.path.str() + " " + save.label.str() + " " + save.picture.str());
    }
  }
  for (const holm::SceneChanging& fade : fades)
    note(ctx, notes, "fading", {fade.seconds}, fade.scene);
  for (const holm::SceneOutcome& end : scenes)
    note(ctx, notes, "arrived", {number(end.changed)}, end.scene);
}

using Either = holm::Query<holm::Or<holm::With<Frozen>, holm::Added<Boost>>, const Position,
                           holm::Or<holm::Without<Velocity>, holm::Changed<Position>>>;

void either(Context& ctx, Notes notes, Either bodies) {
  std::vector<double> xs;
  bodies.each([&](const Position& at) { xs.push_back(at.x); });
  std::ranges::sort(xs);
  if (ctx.tick() < 4) note(ctx, notes, "either", xs);
}

void family(Context& ctx, Notes notes,
            holm::Query<const holm::Children, holm::Changed<holm::Children>> parents) {
  parents.each([&](holm::Entity parent, const holm::Children& children) {
    std::vector<double> ids{number(parent)};
    for (const holm::Entity child : children.entities) ids.push_back(number(child));
    note(ctx, notes, "family", ids);
  });
}

}  // namespace

void declare_worlds(holm::Plugin& plugin) {
  plugin.system("travel", {.tick = holm::Manual()}, travel);
  plugin.system("travelled", {.stage = "cleanup", .after = {"watch", "outcome"}}, travelled);
  plugin.system("either", {.stage = "cleanup", .after = {"travelled"}}, either);
  plugin.system("family", {.stage = "cleanup", .after = {"either"}}, family);
  plugin.system("opened", {.when = {holm::OnEnter(&Bank::open, true)}},
                [](Context& ctx, Notes notes) { note(ctx, notes, "opened"); });
  plugin.system("closed", {.when = {holm::OnExit(&Bank::open, true)}},
                [](Context& ctx, Notes notes) { note(ctx, notes, "closed"); });
  plugin.system(
      "idling",
      {.stage = "cleanup", .after = {"family"}, .when = {holm::InState(&Bank::open, false)}},
      [](Context& ctx, Notes notes, holm::Reader<Ping> pings) {
        note(ctx, notes, "idling", {static_cast<double>(pings.size())});
      });
  plugin.unload([] { std::puts("unload"); });
}
