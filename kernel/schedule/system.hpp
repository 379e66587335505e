// A system as declared, with its types looked up. proto/holm/v1/systems.proto describes the fields.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/schedule/clock.hpp"
#include "kernel/world/registry.hpp"

namespace holm::ecs {

// These three are numbered as in the protocol.
enum class Access { kRead = 1, kWrite, kWith, kWithout };
enum class Filter { kNone, kAdded, kChanged };
enum class Trigger {
  kFixed = 1,
  kFrame,
  kManual,
  kStart,
  kCreate,
  kSave,
  kLoad,
  kReset,
  kDispose,
  kMigrate,
  kUnload
};

/// Whether the plan gives such a system a place in an order.
constexpr bool is_planned(Trigger trigger) {
  return trigger <= Trigger::kFrame || trigger == Trigger::kStart;
}

constexpr bool is_hook(Trigger trigger) { return trigger >= Trigger::kStart; }

struct Term {
  TypeId type = 0;
  Access access = Access::kRead;
  bool optional = false;
  Filter filter = Filter::kNone;
  std::uint32_t group = 0;

  [[nodiscard]] bool is_required() const {
    return access != Access::kWithout && !optional && group == 0;
  }
  [[nodiscard]] bool has_column() const { return access <= Access::kWrite; }
};

using Query = std::vector<Term>;

struct Condition {
  /// Numbered as in the protocol.
  enum class Kind { kValue, kInState, kEnter, kExit };

  TypeId resource = 0;
  std::string field;
  std::vector<std::int64_t> values;
  bool negated = false;
  Kind kind = Kind::kValue;

  [[nodiscard]] bool accepts(std::int64_t value) const;
  [[nodiscard]] bool is_transition() const { return kind >= Kind::kEnter; }
};

struct System {
  std::string name;  ///< "package.system", as are the other names of systems here.
  Trigger trigger = Trigger::kFixed;
  std::string stage;
  std::vector<std::string> before;
  std::vector<std::string> after;
  std::vector<Query> queries;
  std::vector<Term> resources;
  std::vector<TypeId> receives;
  std::vector<TypeId> sends;
  std::vector<TypeId> removals;
  bool commands = false;
  std::optional<Period> period;
  bool event_only = false;
  std::vector<Condition> conditions;
  std::optional<TypeId> argument;
  std::optional<TypeId> answer;
  std::vector<std::string> asks;
  std::string replaces;
  std::string identity;

  /// Whether its runs leave the world as it is.
  [[nodiscard]] bool only_reads() const;
  /// Whether its declaration has the type anywhere.
  [[nodiscard]] bool names(TypeId type) const;
};

/// Refuses a system that contradicts itself, or could reach one value twice and write it. The
/// message does not repeat the system's name.
absl::Status validate(const System& system, const Registry& registry);

/// A sorted set of types.
using TypeSet = std::vector<TypeId>;

void insert(TypeSet& set, TypeId type);
/// The first type that is in both.
std::optional<TypeId> intersect(const TypeSet& left, const TypeSet& right);

/// The types that a system's runs depend on or change, whatever the filters.
struct Footprint {
  explicit Footprint(const System& system);

  /// Whether the order of the two systems can matter.
  [[nodiscard]] bool conflicts_with(const Footprint& other) const;

  TypeSet touches;  ///< Components and resources, read or written.
  TypeSet writes;
  TypeSet receives;
  TypeSet sends;  ///< With the outcome of transactions, if it can queue one.
};

}  // namespace holm::ecs
