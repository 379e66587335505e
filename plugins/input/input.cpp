// Ticks and frames each read the signals through a cursor of their own, so each sees every signal
// once, however many ticks a frame has.
#include <algorithm>
#include <cstdio>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <holm/suggestion.hpp>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "input_step.hpp"

namespace {

using deps::player::Left;
using deps::player::Member;
using deps::player::Roster;

constexpr const char* kNoActionError =
    "a binding has no action; give it one, as in action = \"jump\"";

void check(const Options& options) {
  if (!(options.dead_zone >= 0 && options.dead_zone < 1)) {
    throw std::invalid_argument(
        "dead_zone must be from 0 to below 1; change it in [options.input]");
  }
  for (const auto& layer : {options.defaults, options.bindings}) {
    for (const Binding& binding : layer) {
      if (binding.action.empty()) throw std::invalid_argument(kNoActionError);
    }
  }
}

void report_unknown(const std::string& action, const std::vector<Action>& actions) {
  constexpr std::size_t kMaxReported = 1000;
  static std::set<std::string> reported;
  if (reported.size() == kMaxReported || !reported.insert(action).second) return;
  std::vector<std::string> known;
  known.reserve(actions.size());
  for (const Action& each : actions) known.push_back(each.name.str());
  const std::string hint = holm::suggestion(action, known);
  std::printf("a signal for the action \"%.64s\" is ignored%s\n", action.c_str(),
              hint.empty() ? "; add it to the bindings of [options.input]" : hint.c_str());
}

/// The parameters of one run. A `Tap` is the event by which the run tells the next one which of the
/// listed controls are at rest. As an event, it is saved and rolled back with the world.
template <class Tap>
struct StepInputs {
  const Options& options;
  std::span<const Signal> signals;
  std::span<const Tap> last_taps;
  holm::Writer<Tap> taps;
  std::uint32_t joined_as = 0;

  [[nodiscard]] InputStep step(const Member& player, const Input& last, const StickAxes& sticks,
                               const Rebound& rebound) const {
    std::vector<Control> tapped;
    for (const Tap& tap : last_taps) {
      if (tap.entity == player.entity) tapped.push_back(tap.control);
    }
    std::vector<Signal> own_signals;
    for (const Signal& signal : signals) {
      const bool is_own = joined_as != 0 ? player.number == joined_as && signal.player <= 1
                                         : signal.player == 0 || signal.player == player.number;
      if (is_own) own_signals.push_back(signal);
    }

    const std::vector<Action> actions = bound_actions(options, rebound, player.number);
    InputStep step(last, sticks, tapped, actions, options.dead_zone);
    for (const Signal& signal : without_discarded_presses(own_signals)) {
      // A frame may see a signal before the call that binds its action.
      if (!step.apply(signal) && std::is_same_v<Tap, Tapped>)
        report_unknown(signal.action.str(), actions);
    }
    for (const Control control : step.taps()) taps.send({player.number, player.entity, control});
    return step;
  }
};

/// For each player who has joined from another machine.
using ClientBindings = std::map<holm::Entity, holm::List<Binding>>;

ClientBindings update_client_bindings(std::span<const ShareRebound> requests,
                                      holm::Query<ClientRebound> clients, holm::Context& ctx,
                                      holm::Commands& commands) {
  ClientBindings all;
  clients.each([&](holm::Entity player, const ClientRebound& own) { all[player] = own.bindings; });
  for (const ShareRebound& request : requests) {
    if (!ctx.alive(request.player)) continue;
    all[request.player] = request.bindings;
    commands.add(request.player, ClientRebound{request.bindings});
  }
  return all;
}

/// The first goes before the game knows whether it is a client, and so before any signal.
void share_bindings(const Rebound& own, const ClientRebound* at_server, bool is_client, float dt,
                    SharedRebound& shared, holm::Writer<ShareRebound> requests) {
  constexpr float kSecondsBetweenTries = 1;
  if (shared.age >= 0) {
    if (!is_client) return;
    shared.age += dt;
    const bool has_arrived = at_server != nullptr && at_server->bindings == own.bindings;
    if (shared.bindings == own.bindings && (has_arrived || shared.age < kSecondsBetweenTries))
      return;
  }
  requests.send({{}, own.bindings});
  shared = {own.bindings, 0};
}

void update_ticks(const StepInputs<Tapped>& sources, const Rebound& rebound,
                  const ClientBindings& clients, const Roster& roster,
                  std::span<const Left> left_events, holm::Query<Input> inputs,
                  holm::Query<Sticks> all_sticks, holm::Commands& commands,
                  holm::Writer<Pressed> pressed, holm::Writer<Released> released) {
  for (const Left& left : left_events) {
    Input* input = inputs.get(left.entity);
    if (input == nullptr) continue;
    for (const Action& action : std::exchange(*input, {}).actions) {
      if (action.held) released.send({left.number, left.entity, action.name});
    }
    if (Sticks* sticks = all_sticks.get(left.entity)) *sticks = {};
    if (std::ranges::count(roster.players, left.entity, &Member::entity) == 0) {
      commands.remove<Input, Sticks, ClientRebound>(left.entity);
    }
  }

  for (const Member& player : roster.players) {
    Input* input = inputs.get(player.entity);
    Sticks* sticks = all_sticks.get(player.entity);
    const auto client = clients.find(player.entity);
    const InputStep step = sources.step(
        player, input != nullptr ? *input : Input{}, sticks != nullptr ? sticks->axes : StickAxes{},
        client == clients.end() ? rebound
                                : of_client(client->second, sources.options, player.number));
    if (sticks != nullptr) {
      sticks->axes = step.sticks();
    } else if (step.sticks() != StickAxes{}) {
      commands.add(player.entity, Sticks{step.sticks()});
    }
    if (input != nullptr) {
      *input = step.result();
    } else {
      commands.add(player.entity, step.result());
    }
    for (const InputStep::Edge& edge : step.edges()) {
      if (edge.pressed) {
        pressed.send({player.number, player.entity, edge.action});
      } else {
        released.send({player.number, player.entity, edge.action});
      }
    }
  }
}

void update_frame(const StepInputs<FrameTapped>& sources, const Rebound& rebound,
                  const Roster& roster, FrameInput& frame, FrameSticks& frame_sticks) {
  std::vector<PlayerInput> players;
  std::vector<StickAxes> all_sticks;
  const std::span known_players = frame.players.view();
  const std::span known_sticks = frame_sticks.players.view();
  for (const Member& player : roster.players) {
    Input last;
    StickAxes sticks = {};
    for (std::size_t nth = 0; nth < known_players.size(); ++nth) {
      const PlayerInput& known = known_players[nth];
      if (known.player != player.number || known.entity != player.entity) continue;
      last = {known.actions, known.controls};
      if (nth < known_sticks.size()) sticks = known_sticks[nth];
    }
    const InputStep step = sources.step(player, last, sticks, rebound);
    const Input input = step.result();
    players.push_back({player.number, player.entity, input.actions, input.controls});
    all_sticks.push_back(step.sticks());
  }
  if (!std::ranges::equal(players, known_players)) frame.players = players;
  if (!std::ranges::equal(all_sticks, known_sticks)) frame_sticks.players = all_sticks;
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();
  check(options);

  plugin.system(
      "tick", {.stage = "input", .after = {"player.roster"}},
      [options](holm::Resource<const Rebound> rebound, holm::Reader<Signal> signals,
                holm::Resource<const Roster> roster, holm::Reader<Left> left_events,
                holm::Query<Input> inputs, holm::Query<Sticks> sticks, holm::Commands& commands,
                holm::Writer<Pressed> pressed, holm::Writer<Released> released,
                holm::Reader<Tapped> last_taps, holm::Writer<Tapped> taps, holm::Context& ctx,
                holm::Reader<ShareRebound> shares, holm::Query<ClientRebound> clients) {
        update_ticks({options, signals, last_taps, taps}, *rebound,
                     update_client_bindings(shares, clients, ctx, commands), *roster, left_events,
                     inputs, sticks, commands, pressed, released);
      });

  plugin.system("frame", {.tick = holm::Frame(), .stage = "frame_input"},
                [options](holm::Resource<const Rebound> rebound, holm::Reader<Signal> signals,
                          holm::Resource<const Roster> roster, holm::Resource<FrameInput> frame,
                          holm::Resource<FrameSticks> sticks,
                          holm::Resource<const deps::player::JoinedAs> joined_as,
                          holm::Reader<FrameTapped> last_taps, holm::Writer<FrameTapped> taps,
                          holm::Context& ctx, holm::Query<const ClientRebound> clients,
                          holm::Resource<SharedRebound> shared, holm::Writer<ShareRebound> shares) {
                  const bool is_client = joined_as->number != 0;
                  const Rebound own =
                      is_client || shared->age < 0 ? of_first_player(*rebound) : Rebound();
                  const ClientRebound* at_server = nullptr;  // A client is sent only its own.
                  clients.each([&](const ClientRebound& each) { at_server = &each; });
                  share_bindings(own, at_server, is_client, ctx.dt(), *shared, shares);
                  update_frame({options, signals, last_taps, taps, joined_as->number},
                               is_client ? own : *rebound, *roster, *frame, *sticks);
                });

  // These are calls rather than events so that they work in a paused game, which has no ticks.
  plugin.system("bind", {.tick = holm::Manual(), .attributes = {{"local"}}},
                [](const Binding& binding, holm::Context& ctx, holm::Resource<Rebound> rebound) {
                  if (binding.action.empty()) return ctx.refuse(kNoActionError);
                  rebind(*rebound, binding);
                });
  plugin.system(
      "restore", {.tick = holm::Manual(), .attributes = {{"local"}}},
      [](const Restore& which, holm::Resource<Rebound> rebound) { restore(*rebound, which); });
}
