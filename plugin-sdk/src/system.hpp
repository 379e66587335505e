#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bound_query.hpp"
#include "holm/detail/recorder.hpp"
#include "holm/plugin.hpp"

namespace holm::detail {

/// A system as the plugin declared it: its function, and the access that its parameters ask for.
/// Parameters that name the same resource, event or removal share one entry.
struct System {
  struct ResourceUse {
    std::uint32_t type;
    Access access;
  };

  struct Sending {
    const TypeEntry* type;
    EventBuffer buffer;
    Signature signature;
  };

  /// Takes over body.function. Throws std::logic_error if the declaration makes no sense.
  System(const Catalogue& catalogue, std::string_view its_name, Trigger its_trigger,
         SystemOptions its_options, const Body& its_body);

  std::string name;
  std::string full_name;  ///< "package.system".
  Trigger trigger;
  SystemOptions options;
  Body body;
  std::unique_ptr<void, void (*)(void*)> function;

  // Arguments point into the deques, which never move their elements.
  std::deque<BoundQuery> queries;     ///< The untyped ones first.
  std::vector<UntypedQuery> untyped;  ///< One for each of options.queries.
  std::vector<ResourceUse> resources;
  std::vector<std::uint32_t> receives;
  std::deque<Sending> sends;
  std::vector<std::uint32_t> removals;
  bool commands = false;

  /// For each parameter, its place in the list above that goes with its kind.
  std::vector<std::size_t> places;

 private:
  void add_untyped_queries(const Catalogue& catalogue);
  std::size_t add_parameter(const Catalogue& catalogue, const Parameter& parameter);
  std::size_t add_resource(const Catalogue& catalogue, const TypedTerm& subject);
  std::size_t add_sending(const TypeEntry* type);

  std::size_t untyped_taken_ = 0;
  bool takes_all_untyped_ = false;
};

}  // namespace holm::detail
