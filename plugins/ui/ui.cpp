// Each frame makes the page anew from the views and the world, lays it out, acts on what was
// pressed, and sends it to the renderer. A button changes the world only through a transaction.
#include <algorithm>
#include <deps/player.hpp>

#include "input_capture.hpp"
#include "drawing.hpp"
#include "plugin_watch.hpp"

namespace {

using deps::input::Control;
using Forget = holm::Call<"forget-input">;

void gather_buttons(const Box& box, std::vector<const Box*>& buttons) {
  if (box.kind == Box::Kind::kButton) buttons.push_back(&box);
  for (const Box& child : box.children) gather_buttons(child, buttons);
}

bool is_under(const Box& box, const Desk& desk, float screen_width) {
  const float x = (desk.pointer[0] + 1) / 2 * screen_width - box.x;
  const float y = (1 - desk.pointer[1]) / 2 * kScreenHeight - box.y;
  return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

struct Choice {
  const Box* lit = nullptr;
  const Box* pressed = nullptr;
};

const Box* steer_menu(const std::vector<const Box*>& buttons, const Presses& presses, Desk& desk) {
  const auto count = static_cast<int>(buttons.size());
  desk.focus = std::clamp(desk.focus, 0, count - 1);
  for (const Control control : presses.controls) {
    const auto is = [&](auto... any) { return ((control == any) || ...); };
    using enum Control;
    if (is(key_down, key_right, pad_down, pad_right)) desk.focus = (desk.focus + 1) % count;
    if (is(key_up, key_left, pad_up, pad_left)) desk.focus = (desk.focus + count - 1) % count;
    if (const auto chosen = button_chosen_by(control, desk.focus, count)) return buttons[*chosen];
  }
  return nullptr;
}

Choice choose(const Page& page, const Presses& presses, float screen_width, Desk& desk) {
  const Sheet* menu = nullptr;
  const Box* pointed = nullptr;
  for (const Sheet& sheet : page.sheets) {
    if (sheet.is_menu) menu = &sheet;
    if (sheet.pauses || (sheet.box.color[3] > 0 && is_under(sheet.box, desk, screen_width)))
      pointed = nullptr;
    std::vector<const Box*> buttons;
    gather_buttons(sheet.box, buttons);
    for (const Box* button : buttons) {
      if (is_under(*button, desk, screen_width)) pointed = button;
    }
  }
  Choice choice{pointed,
                std::ranges::count(presses.controls, Control::mouse_left) > 0 ? pointed : nullptr};
  if (const std::string id = menu != nullptr ? menu->id : ""; desk.menu != id) {
    desk.menu = id;
    desk.focus = 0;
    return choice;  // The key that opened it chooses nothing.
  }
  std::vector<const Box*> buttons;
  if (menu != nullptr) gather_buttons(menu->box, buttons);
  if (buttons.empty()) return choice;
  const auto position = std::ranges::find(buttons, pointed);
  if (position != buttons.end() && presses.has_pointed) desk.focus = position - buttons.begin();
  if (const Box* pressed = steer_menu(buttons, presses, desk)) choice.pressed = pressed;
  if (pointed == nullptr || position != buttons.end()) choice.lit = buttons[desk.focus];
  return choice;
}

void note_buttons(const Page& page, float screen_width, Buttons& noted) {
  std::vector<std::array<float, 4>> areas;
  noted.in_menu = 0;
  for (const Sheet& sheet : page.sheets) {
    std::vector<const Box*> buttons;
    gather_buttons(sheet.box, buttons);
    if (sheet.is_menu) noted.in_menu = buttons.size();
    for (const Box* box : buttons) {
      areas.push_back(
          {2 * box->x / screen_width - 1, 1 - 2 * (box->y + box->height) / kScreenHeight,
           2 * (box->x + box->width) / screen_width - 1, 1 - 2 * box->y / kScreenHeight});
    }
  }
  if (!std::ranges::equal(areas, noted.areas)) noted.areas = areas;
}

/// With `requests`, a server decides on actions.
void perform(const Box::Deed& deed, holm::Entity player, Page& page, holm::Commands& commands,
             const holm::Writer<deps::content::Choose>* requests) {
  if (!deed.action.empty() && requests != nullptr) {
    requests->send({player, deed.action});
  } else if (!deed.action.empty()) {
    commands.transact(deps::content::choose({player, deed.action}));
  }
  if (!deed.effects.empty()) commands.transact(deps::content::apply({player, deed.effects}));
  std::erase(page.open, deed.closes);
}

// It resumes only a game that it has paused. If another does, the menu closes.
void follow_pause(Page& page, Desk& desk, holm::Context& ctx, holm::Commands& commands) {
  if (desk.has_paused && !ctx.paused()) {
    std::erase_if(page.sheets, [&](const Sheet& sheet) {
      return sheet.pauses && std::erase(page.open, sheet.id) > 0;
    });
  }
  const bool is_wanted = std::ranges::any_of(page.sheets, &Sheet::pauses);
  if (is_wanted && !ctx.paused()) {
    desk.has_paused = true;
    ctx.pause();
  } else if (!is_wanted && std::exchange(desk.has_paused, false)) {
    commands.transact(Forget());
    ctx.resume();
  }
}

void declare_frame(holm::Plugin& plugin) {
  const auto options = plugin.options<Options>();
  const std::span controls =
      plugin.find_type("input.Signal")->shape->field("control")->shape->enumerators;
  holm::SystemOptions declared{
      .tick = holm::Frame(), .stage = "render", .before = {"renderer.draw"}};
  static const Bindable bindable(plugin,
                                 {"ui.Desk", "ui.Buttons", "content.Views", "input.FrameInput",
                                  "renderer.Screen", "player.JoinedAs"},
                                 declared);

  plugin.system(
      "frame", declared,
      [options, controls](
          holm::Context& ctx, holm::Resource<Desk> desk, holm::Resource<Buttons> buttons,
          holm::Commands& commands, holm::Resource<const deps::content::Views> records,
          holm::Query<const View> coded, holm::Query<const Showing> showing,
          holm::Resource<const deps::input::FrameInput> inputs,
          holm::Reader<deps::input::Signal> signals,
          holm::Resource<const deps::renderer::Screen> screen, holm::UntypedQuery players,
          holm::UntypedResources resources, holm::Ask<deps::content::test> test,
          holm::Ask<deps::content::offers> offers, holm::Ask<deps::renderer::measure> measure,
          holm::Writer<deps::renderer::Draw> draws,
          holm::Resource<const deps::player::JoinedAs> joined_as,
          holm::Writer<deps::content::Choose> requests) {
        if (screen->height == 0 || records->records.empty()) return;
        deps::input::PlayerInput input{.player = options.player};
        for (const auto& each : inputs->players) {
          if (each.player == (joined_as->number != 0 ? joined_as->number : options.player))
            input = each;
        }
        input.player = options.player;
        const Definitions views(*records, coded);
        Bindings bindings(bindable, players.get(input.entity), resources);
        const Presses presses(signals, input, controls, *desk);
        const Showing* chosen = showing.get(input.entity);
        Page page = make_page(
            chosen != nullptr && !chosen->view.empty() ? chosen->view : options.view,
            options.sidebar, {views, bindings, presses, *desk, input.entity, test, offers});
        const float width = kScreenHeight * screen->width / screen->height;
        lay_out(page, width, measure);

        const auto [lit, pressed] = choose(page, presses, width, *desk);
        paint(page, lit, width, draws);
        note_buttons(page, width, *buttons);
        if (pressed != nullptr && pressed->is_enabled)
          perform(pressed->deed, input.entity, page, commands,
                  joined_as->number != 0 ? &requests : nullptr);
        follow_pause(page, *desk, ctx, commands);
        if (!std::ranges::equal(desk->open, page.open, {}, &holm::String::view))
          desk->open = page.open;
        desk->shows_plugins = bindings.has_read_plugins;
      });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.system(
      "watch",
      {.tick = holm::Frame(), .stage = "effects", .when = {holm::Is(&Desk::shows_plugins, true)}},
      [](holm::Resource<Plugins> plugins) { watch_plugins(*plugins); });
  declare_claims(plugin);
  declare_frame(plugin);

  // What was pressed in a menu must not reach the tick that follows it.
  const holm::SystemOptions local{.tick = holm::Manual(), .attributes = {{"local"}}};
  plugin.manual<Forget>(local, [player = plugin.options<Options>().player](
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
