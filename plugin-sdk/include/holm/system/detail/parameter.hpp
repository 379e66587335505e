// How a system's parameters reach the SDK's library, and their values come back.
//
// Each kind of parameter specialises Bind with `kParameter`, the access that it declares, and with
// `make`, which turns the run's Argument into the value. All the rest is compiled once, in the
// library, which is what keeps a plugin quick to build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "holm/data/detail/describe.hpp"
#include "holm/world/term.hpp"

namespace holm::detail {

struct TypedTerm {
  const TypeEntry* type = nullptr;
  Access access = Access::kRead;
  bool optional = false;
  Filter filter = Filter::kNone;
  /// Not 0 in an Or. A plugin from Holm 0.1 has zeroed padding here.
  std::uint8_t group = 0;
};

/// What each kind gets in Argument::data.
enum class ParameterKind : std::uint8_t {
  kContext,           ///< The Context.
  kCommands,          ///< The Commands.
  kQuery,             ///< Its Matches.
  kUntypedQuery,      ///< One UntypedQuery.
  kUntypedQueries,    ///< Every UntypedQuery.
  kResource,          ///< The value.
  kReader,            ///< The events.
  kWriter,            ///< Its EventBuffer.
  kRemoved,           ///< The entities.
  kMessage,           ///< The argument of this call of a manual system.
  kAsk,               ///< The Run, with a position in the system's asks as the count.
  kStateIn,           ///< The bytes of the saved state.
  kStateOut,          ///< The Run.
  kUntypedResources,  ///< Their Values.
  kUntypedAsks,       ///< The Run, with the number of them as the count.
  kUntypedEvents,     ///< The Run.
};

/// A manual system, as its caller expects it. A message that it lacks is null.
struct Callee {
  std::string_view name;
  const TypeEntry* argument;
  const TypeEntry* answer;
};

struct Parameter {
  ParameterKind kind;
  TypedTerm subject = {};                 ///< Of a resource, reader, writer, removal or message.
  std::span<const TypedTerm> terms = {};  ///< Of a query.
  const Callee* callee = nullptr;         ///< Of an Ask.
};

struct Argument {
  void* data = nullptr;
  std::size_t count = 0;

  template <class T>
  [[nodiscard]] std::span<T> as_span() const {
    return {static_cast<T*>(data), count};
  }
};

template <class T>
struct Bind;

template <class T>
  requires(role_of<T>() == Role::kMessage)
struct Bind<T> {
  static constexpr Parameter kParameter{ParameterKind::kMessage, {&entry<T>}};
  static const T& make(Argument argument) { return *static_cast<const T*>(argument.data); }
};

}  // namespace holm::detail
