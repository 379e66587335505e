// What the package shows to others. docs/players.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

#include "control.hpp"

/// Takes the place of earlier bindings of the same action.
struct Binding {
  holm::String action = {};
  holm::List<Control> controls = {};
  holm::List<Control> negative = {};  ///< These push the value the other way.
  std::uint32_t player = 0;           ///< 0 is every player.

  bool operator==(const Binding&) const = default;
};
HOLM_MESSAGE(Binding, action, controls, negative, player);

struct Restore {
  holm::String action = {};  ///< Empty is every action.
  std::uint32_t player = 0;  ///< 0 is every player.
};
HOLM_MESSAGE(Restore, action, player);

holm::List<Binding> default_bindings();

struct Options {
  holm::List<Binding> defaults = default_bindings();
  holm::List<Binding> bindings = {};
  float dead_zone = 0.15F;
};
HOLM_OPTIONS(Options, defaults, bindings, dead_zone);

/// Only what was changed in play, so that the user gets the actions that a game adds later.
struct Rebound {
  holm::List<Binding> bindings = {};
};
HOLM_RESOURCE(Rebound, bindings);
HOLM_ATTRIBUTE(Rebound, "setting");

/// On a player who has joined a server: the client's Rebound, which counts in place of the
/// server's.
struct ClientRebound {
  holm::List<Binding> bindings = {};
};
HOLM_COMPONENT(ClientRebound, bindings);
HOLM_ATTRIBUTE(ClientRebound, "replicated", "owner");

/// A client sends it until its ClientRebound is right.
struct ShareRebound {
  holm::Entity player = {};
  holm::List<Binding> bindings = {};
};
HOLM_EVENT(ShareRebound, player, bindings);
HOLM_ATTRIBUTE(ShareRebound, "replicated", "request");
HOLM_TRANSIENT(ShareRebound);

/// What the last ShareRebound had.
struct SharedRebound {
  holm::List<Binding> bindings = {};
  float age = -1;  ///< In seconds; negative before the first.
};
HOLM_RESOURCE(SharedRebound, bindings, age);
HOLM_TRANSIENT(SharedRebound);

enum class SignalKind : std::uint8_t { control, action, release_all, discard };
HOLM_ENUM(SignalKind, control, action, release_all, discard);

/// All input is this one event, since only events of one type keep their order.
struct Signal {
  std::uint32_t player = 1;  ///< 0 is every player.
  SignalKind kind = SignalKind::control;
  Control control = Control::none;
  holm::String action = {};
  float value = 1;
};
HOLM_EVENT(Signal, player, kind, control, action, value);

struct Action {
  holm::String name = {};
  float value = 0;
  bool held = false;
  std::uint32_t pressed = 0;   ///< How often, since the last tick or frame.
  std::uint32_t released = 0;  ///< The same.
  float posted = 0;            ///< The last value that a signal gave the action itself.
  holm::List<Control> controls = {};
  holm::List<Control> negative = {};

  bool operator==(const Action&) const = default;
};
HOLM_STRUCT(Action, name, value, held, pressed, released, posted, controls, negative);

struct Level {
  Control control = Control::none;
  float value = 0;

  bool operator==(const Level&) const = default;
};
HOLM_STRUCT(Level, control, value);

/// On each player, as of this tick.
struct Input {
  holm::List<Action> actions = {};
  holm::List<Level> controls = {};  ///< Those that are not at rest, or were tapped.

  bool operator==(const Input&) const = default;
};
HOLM_COMPONENT(Input, actions, controls);

/// The axes of both sticks, in the order of their controls, before the dead zone.
using StickAxes = std::array<float, 4>;

/// On each player who has moved a stick. A signal has one axis, and the dead zone needs both.
struct Sticks {
  StickAxes axes = {};
};
HOLM_COMPONENT(Sticks, axes);

struct PlayerInput {
  std::uint32_t player = 0;
  holm::Entity entity = {};
  holm::List<Action> actions = {};
  holm::List<Level> controls = {};

  bool operator==(const PlayerInput&) const = default;
};
HOLM_STRUCT(PlayerInput, player, entity, actions, controls);

/// As of this frame. It is transient so that the hash does not depend on where frames end, and a
/// resource so that a loaded world, which lacks it, has the same tables as the saved one.
struct FrameInput {
  holm::List<PlayerInput> players = {};
};
HOLM_RESOURCE(FrameInput, players);
HOLM_TRANSIENT(FrameInput);

/// As Sticks, for each of FrameInput's players.
struct FrameSticks {
  holm::List<StickAxes> players = {};
};
HOLM_RESOURCE(FrameSticks, players);
HOLM_TRANSIENT(FrameSticks);

struct Pressed {
  std::uint32_t player = 0;
  holm::Entity entity = {};
  holm::String action = {};
};
HOLM_EVENT(Pressed, player, entity, action);

struct Released {
  std::uint32_t player = 0;
  holm::Entity entity = {};
  holm::String action = {};
};
HOLM_EVENT(Released, player, entity, action);

/// The control was pushed and let go since the last tick, so Input.controls has it for this one.
struct Tapped {
  std::uint32_t player = 0;
  holm::Entity entity = {};
  Control control = Control::none;
};
HOLM_EVENT(Tapped, player, entity, control);

/// The same, for FrameInput.
struct FrameTapped {
  std::uint32_t player = 0;
  holm::Entity entity = {};
  Control control = Control::none;
};
HOLM_EVENT(FrameTapped, player, entity, control);
HOLM_TRANSIENT(FrameTapped);
