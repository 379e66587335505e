#pragma once

#include <string>
#include <vector>

#include "holm/system/condition.hpp"
#include "holm/system/timing.hpp"
#include "holm/world/untyped_ask.hpp"
#include "holm/world/untyped_query.hpp"
#include "holm/world/untyped_resources.hpp"

namespace holm {

/// A label on a system, which only packages interpret.
struct SystemAttribute {
  std::string name;
  std::string value = {};
};

/// Meant for designated initialisers, which C++ wants in this order.
struct SystemOptions {
  Timing tick = Fixed();
  /// Left empty, a system goes in the default stage, and a handler after its event's last sender.
  std::string stage = {};
  /// Systems, as "package.system", or as "system" within this package.
  std::vector<std::string> before = {};
  std::vector<std::string> after = {};
  /// Each run calls the function once for each player, in order of number; see Context::player.
  bool per_player = false;
  /// Another package's system, "package.system", which then does not run. This one takes its place.
  std::string replaces = {};
  /// It runs only while all of these hold.
  std::vector<Condition> when = {};
  /// The terms of its UntypedQuery parameters.
  std::vector<Terms> queries = {};
  /// What its UntypedResources and UntypedAsks parameters have.
  std::vector<ResourceTerm> resources = {};
  std::vector<AskTerm> asks = {};
  std::vector<SystemAttribute> attributes = {};
  /// The types of its UntypedEvents parameter, as "package.Name".
  std::vector<std::string> receives = {};
  std::vector<std::string> sends = {};
  std::vector<std::string> removals = {};
};

}  // namespace holm
