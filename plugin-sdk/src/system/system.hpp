#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holm/system/plugin.hpp"
#include "holm/world/detail/recorder.hpp"
#include "system/period.hpp"
#include "world/bound_query.hpp"

namespace holm::detail {

/// A system as the plugin declared it: its function, and the access that its parameters ask for.
/// Parameters that name the same resource, event or removal share one entry.
struct System {
  struct ResourceUse {
    std::uint32_t type;
    Access access;
  };

  /// The messages of one of options.asks. One that the system lacks is null.
  struct Messages {
    const Type* argument;
    const Type* answer;
  };

  struct SendQueue {
    const TypeEntry* type;
    EventBuffer buffer;
    Signature signature;
  };

  /// Takes over body.function. Throws std::logic_error if the declaration is invalid.
  System(const Catalogue& catalogue, std::string_view system_name, SystemOptions system_options,
         const Body& erased_body);

  [[nodiscard]] Trigger trigger() const { return options.tick.trigger; }

  std::string name;
  std::string full_name;         ///< "package.system".
  std::string identity;          ///< Of a start hook that was given a name.
  const Shape* state = nullptr;  ///< Of a load hook that takes a struct.
  SystemOptions options;
  std::optional<Period> period;
  Body body;
  std::unique_ptr<void, void (*)(void*)> function;

  // Arguments point into the deques, which never move their elements.
  std::deque<BoundQuery> queries;     ///< The untyped ones first.
  std::vector<UntypedQuery> untyped;  ///< One for each of options.queries.
  std::vector<ResourceUse> resources;
  std::vector<std::uint32_t> receives;
  std::deque<SendQueue> sends;
  std::vector<std::uint32_t> removals;
  std::vector<const Callee*> asks;
  std::vector<Messages> untyped_asks;  ///< The kernel numbers them after `asks`.
  /// For each of options.resources, its index in `resources` and its value in the latest run.
  std::vector<std::size_t> untyped_resource_indices;
  std::vector<Value> untyped_resource_values;
  /// For each of options.receives, sends and removals, its index in the list of that name.
  std::vector<std::size_t> untyped_receives;
  std::vector<std::size_t> untyped_sends;
  std::vector<std::size_t> untyped_removals;
  bool commands = false;

  /// If it is per_player: the one of `queries` that has every player, in its first column.
  BoundQuery* player_query = nullptr;
  /// If it is manual and takes an argument: the type, and which parameter gets it.
  const TypeEntry* argument = nullptr;
  std::size_t argument_parameter = 0;

  /// For each parameter, its index in the list above that goes with its kind.
  std::vector<std::size_t> parameter_indices;

 private:
  void add_untyped_queries(const Catalogue& catalogue);
  void add_untyped_access(const Catalogue& catalogue);
  std::size_t add_parameter(const Catalogue& catalogue, const Parameter& parameter);
  std::size_t add_resource(const Catalogue& catalogue, ResourceUse use);
  std::size_t add_send_queue(const TypeEntry* type);
  void add_player_query(const Catalogue& catalogue);
  void check_timing() const;

  std::size_t untyped_taken_ = 0;
  bool takes_all_untyped_ = false;
};

}  // namespace holm::detail
