// Reads from the server's world what clients are to be sent.
#pragma once

#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <span>
#include <vector>

#include "delta_encoder.hpp"
#include "protocol/replicated_type.hpp"

/// The parameters of a system that was declared with reading_options().
struct ReadAccess {
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  holm::UntypedEvents events;
  holm::UntypedAsks asks;
  holm::Query<holm::With<deps::player::Player>> players;
  holm::Query<const holm::Parent> parents;
};

struct ReadScope {
  bool everything = false;  ///< And not only what has changed.
  bool owners_changed = false;
  bool reads_private_state = false;
  std::vector<holm::Entity> characters = {};  ///< Whose private state is read.
};

holm::SystemOptions reading_options(const ReplicatedTypes& types);

std::vector<TypeChanges> read_changes(const ReplicatedTypes& types, const ReadAccess& world,
                                      const ReadScope& scope);
