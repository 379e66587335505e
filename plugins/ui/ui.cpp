// Each frame makes the page anew from the views and the world, lays it out, acts on what was
// pressed, and sends it to the renderer. A button changes the world only through a transaction.
#include <algorithm>
#include <deps/player.hpp>
#include <deps/transform.hpp>

#include "buttons.hpp"
#include "drawing.hpp"
#include "input_capture.hpp"
#include "plugin_status.hpp"

namespace {

using DiscardInput = holm::Call<"forget-input">;

/// With `requests`, a server decides on actions.
void perform(const Box::ButtonAction& on_press, holm::Entity player, Page& page,
             holm::Commands& commands, const holm::Writer<deps::content::Choose>* requests) {
  if (!on_press.action.empty() && requests != nullptr) {
    requests->send({player, on_press.action});
  } else if (!on_press.action.empty()) {
    commands.transact(deps::content::choose({player, on_press.action}));
  }
  if (!on_press.effects.empty())
    commands.transact(deps::content::apply({player, on_press.effects}));
  std::erase(page.open, on_press.closes);
}

// It resumes only a game that it has paused. If another does, the menu closes.
void sync_pause(Page& page, UiState& state, holm::Context& ctx, holm::Commands& commands) {
  if (state.has_paused && !ctx.paused()) {
    std::erase_if(page.roots, [&](const RootPanel& root) {
      return root.pauses && std::erase(page.open, root.id) > 0;
    });
  }
  const bool is_wanted = std::ranges::any_of(page.roots, &RootPanel::pauses);
  if (is_wanted && !ctx.paused()) {
    state.has_paused = true;
    ctx.pause();
  } else if (!is_wanted && std::exchange(state.has_paused, false)) {
    commands.transact(DiscardInput());
    ctx.resume();
  }
}

// Only as the view opens or closes, so that a game can show them by other means too.
void sync_outlines(const Page& page, const UiState& state, deps::transform::Outlines& outlines) {
  constexpr std::string_view kView = "hud-outlines";
  const bool was_open = std::ranges::count(state.open, kView, &holm::String::view) > 0;
  const bool is_open = std::ranges::count(page.open, kView) > 0;
  if (is_open != was_open) outlines.shown = is_open;
}

void declare_frame(holm::Plugin& plugin) {
  const auto options = plugin.options<Options>();
  const std::span controls =
      plugin.find_type("input.Signal")->shape->field("control")->shape->enumerators;
  holm::SystemOptions declared{
      .tick = holm::Frame(), .stage = "render", .before = {"renderer.draw"}};
  static const BindingTable binding_table(
      plugin,
      {"ui.UiState", "ui.Buttons", "content.Views", "input.FrameInput", "renderer.Screen",
       "player.JoinedAs", "transform.Outlines"},
      declared);

  plugin.system(
      "frame", declared,
      [options, controls](
          holm::Context& ctx, holm::Resource<UiState> state, holm::Resource<Buttons> buttons,
          holm::Commands& commands, holm::Resource<const deps::content::Views> records,
          holm::Query<const View> view_entities, holm::Query<const Showing> showing,
          holm::Resource<const deps::input::FrameInput> inputs,
          holm::Reader<deps::input::Signal> signals,
          holm::Resource<const deps::renderer::Screen> screen, holm::UntypedQuery players,
          holm::UntypedResources resources, holm::Ask<deps::content::test> test,
          holm::Ask<deps::content::offers> offers, holm::Ask<deps::renderer::measure> measure,
          holm::Writer<deps::renderer::Draw> draws,
          holm::Resource<const deps::player::JoinedAs> joined_as,
          holm::Writer<deps::content::Choose> requests,
          holm::Resource<deps::transform::Outlines> outlines) {
        if (screen->height == 0 || records->records.empty()) return;
        deps::input::PlayerInput input{.player = options.player};
        for (const auto& each : inputs->players) {
          if (each.player == (joined_as->number != 0 ? joined_as->number : options.player))
            input = each;
        }
        input.player = options.player;
        const ViewRegistry views(*records, view_entities);
        Bindings bindings(binding_table, players.get(input.entity), resources);
        const Presses presses(signals, input, controls, *state);
        const Showing* chosen = showing.get(input.entity);
        Page page = make_page(
            chosen != nullptr && !chosen->view.empty() ? chosen->view : options.view,
            options.sidebar, {views, bindings, presses, *state, input.entity, test, offers});
        const float width = kScreenHeight * screen->width / screen->height;
        lay_out(page, width, measure);

        const auto [highlighted, pressed] = pick_button(page, presses, width, *state);
        draw_page(page, highlighted, width, draws);
        record_buttons(page, width, *buttons);
        if (pressed != nullptr && pressed->is_enabled)
          perform(pressed->on_press, input.entity, page, commands,
                  joined_as->number != 0 ? &requests : nullptr);
        sync_pause(page, *state, ctx, commands);
        sync_outlines(page, *state, *outlines);
        if (!std::ranges::equal(state->open, page.open, {}, &holm::String::view))
          state->open = page.open;
        state->shows_plugins = bindings.has_read_plugins;
      });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.system("watch",
                {.tick = holm::Frame(),
                 .stage = "effects",
                 .when = {holm::Is(&UiState::shows_plugins, true)}},
                [](holm::Resource<Plugins> plugins) { poll_plugin_status(*plugins); });
  declare_input_capture(plugin);
  declare_frame(plugin);

  // What was pressed in a menu must not reach the tick that follows it.
  const holm::SystemOptions local{.tick = holm::Manual(), .attributes = {{"local"}}};
  plugin.manual<DiscardInput>(local, [player = plugin.options<Options>().player](
                                         holm::Writer<deps::input::Signal> signals) {
    signals.send({.player = player, .kind = deps::input::SignalKind::discard});
  });
  plugin.system("show_view", local,
                [](const deps::content::ShowViewEffect& effect, holm::Query<Showing> showing,
                   holm::Commands& commands) {
                  if (Showing* shown = showing.get(effect.player)) {
                    shown->view = effect.view.id;
                  } else {
                    commands.add(effect.player, Showing{effect.view.id});
                  }
                });
  plugin.system("quit", local,
                [](const deps::content::QuitEffect&, holm::Context& ctx) { ctx.quit(); });
}
