// Ticks and frames each read the signals through a cursor of their own, so each sees every signal
// once, however many ticks a frame has.
#include <algorithm>
#include <cstdio>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "step.hpp"

namespace {

using deps::player::Left;
using deps::player::Member;
using deps::player::Roster;

constexpr const char* kNameless = "a binding has no action; give it one, as in action = \"jump\"";

void check(const Options& options) {
  if (!(options.dead_zone >= 0 && options.dead_zone < 1)) {
    throw std::invalid_argument(
        "dead_zone must be from 0 to below 1; change it in [options.input]");
  }
  for (const auto& layer : {options.defaults, options.bindings}) {
    for (const Binding& binding : layer) {
      if (binding.action.empty()) throw std::invalid_argument(kNameless);
    }
  }
}

/// What one run has to go on.
struct Sources {
  const Options& options;
  const Rebound& rebound;
  std::span<const Signal> signals;
  std::uint32_t joined_as = 0;
  std::set<std::string> unknown_actions = {};

  Step step(std::uint32_t player, const Input& last) {
    Step step(last, bound_actions(options, rebound, player), options.dead_zone);
    for (const Signal& signal : signals) {
      const bool is_theirs = joined_as != 0 ? player == joined_as && signal.player <= 1
                                            : signal.player == 0 || signal.player == player;
      if (!is_theirs) continue;
      if (!step.apply(signal)) unknown_actions.insert(signal.action.str());
    }
    return step;
  }
};

void update_ticks(Sources sources, const Roster& roster, std::span<const Left> leavers,
                  holm::Query<Input> inputs, holm::Commands& commands,
                  holm::Writer<Pressed> pressed, holm::Writer<Released> released) {
  for (const Left& left : leavers) {
    Input* input = inputs.get(left.entity);
    if (input == nullptr) continue;
    for (const Action& action : std::exchange(*input, {}).actions) {
      if (action.held) released.send({left.number, left.entity, action.name});
    }
    if (std::ranges::count(roster.players, left.entity, &Member::entity) == 0) {
      commands.remove<Input>(left.entity);
    }
  }

  for (const Member& player : roster.players) {
    Input* input = inputs.get(player.entity);
    const Step step = sources.step(player.number, input != nullptr ? *input : Input{});
    if (input != nullptr) {
      *input = step.result();
    } else {
      commands.add(player.entity, step.result());
    }
    for (const Step::Edge& edge : step.edges()) {
      if (edge.pressed) {
        pressed.send({player.number, player.entity, edge.action});
      } else {
        released.send({player.number, player.entity, edge.action});
      }
    }
  }

  for (const std::string& name : sources.unknown_actions) {
    std::printf(
        "a signal for the action \"%.64s\" is ignored; add it to the bindings of "
        "[options.input]\n",
        name.c_str());
  }
}

void update_frame(Sources sources, const Roster& roster, FrameInput& frame) {
  std::vector<PlayerInput> players;
  players.reserve(roster.players.size());
  for (const Member& player : roster.players) {
    Input last;
    for (const PlayerInput& known : frame.players) {
      if (known.player == player.number && known.entity == player.entity) {
        last = {known.actions, known.controls};
      }
    }
    const Input input = sources.step(player.number, last).result();
    players.push_back({player.number, player.entity, input.actions, input.controls});
  }
  if (!std::ranges::equal(players, frame.players)) frame.players = players;
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();
  check(options);

  plugin.system("tick", {.stage = "input", .after = {"player.roster"}},
                [options](holm::Resource<const Rebound> rebound, holm::Reader<Signal> signals,
                          holm::Resource<const Roster> roster, holm::Reader<Left> leavers,
                          holm::Query<Input> inputs, holm::Commands& commands,
                          holm::Writer<Pressed> pressed, holm::Writer<Released> released) {
                  update_ticks({options, *rebound, signals}, *roster, leavers, inputs, commands,
                               pressed, released);
                });

  plugin.system("frame", {.tick = holm::Frame(), .stage = "frame_input"},
                [options](holm::Resource<const Rebound> rebound, holm::Reader<Signal> signals,
                          holm::Resource<const Roster> roster, holm::Resource<FrameInput> frame,
                          holm::Resource<const deps::player::JoinedAs> joined_as) {
                  update_frame({options, *rebound, signals, joined_as->number}, *roster, *frame);
                });

  // These are calls rather than events so that they work in a paused game, which has no ticks.
  plugin.system("bind", {.tick = holm::Manual()},
                [](const Binding& binding, holm::Context& ctx, holm::Resource<Rebound> rebound) {
                  if (binding.action.empty()) return ctx.refuse(kNameless);
                  rebind(*rebound, binding);
                });
  plugin.system(
      "restore", {.tick = holm::Manual()},
      [](const Restore& which, holm::Resource<Rebound> rebound) { restore(*rebound, which); });
}
