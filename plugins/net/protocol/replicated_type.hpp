// The replicated types, and what their attributes say about how.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>
#include <string>
#include <vector>

enum class Route : std::uint8_t {
  kEveryone,  ///< Unless its owner field names somebody.
  kOwner,
  kRequest,  ///< From a client to the server.
  kSignal,   ///< The same, but it is input.Signal.
};

/// One float that moves smoothly on a client.
struct InterpolatedField {
  std::uint32_t offset = 0;
  const holm::Shape* shape = nullptr;
  bool is_angle = false;
  bool begins_rotation = false;  ///< It and the next two are a pitch, a yaw and a roll.
};

struct ReplicatedType {
  const holm::Type* type = nullptr;
  Route route = Route::kEveryone;
  /// If null, a component belongs to the player that it is on.
  const holm::Field* owner = nullptr;
  std::vector<InterpolatedField> interpolated = {};
  std::string give = {};  ///< Of a message: the hooks for private state.
  std::string take = {};
  const holm::Type* addressee = nullptr;  ///< The argument of `give`, if it is for owners.

  [[nodiscard]] std::string name() const { return std::string(type->name); }
  [[nodiscard]] bool is(holm::Role role) const { return type->role == role; }
  [[nodiscard]] bool goes_to_server() const { return route >= Route::kRequest; }
};

/// In order of name. A type's index here is its number on the wire.
using ReplicatedTypes = std::vector<ReplicatedType>;

/// Throws if a type's attributes are invalid.
ReplicatedTypes replicated_types(const holm::Plugin& plugin);
