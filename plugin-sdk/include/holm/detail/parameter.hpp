// How a system's parameters reach the SDK's library, and their values come back.
//
// Each kind of parameter specialises Bind with `kParameter`, the access that it declares, and with
// `make`, which turns the run's Argument into the value. All the rest is compiled once, in the
// library, which is what keeps a plugin quick to build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "holm/detail/describe.hpp"
#include "holm/term.hpp"

namespace holm::detail {

struct TypedTerm {
  const TypeEntry* type = nullptr;
  Access access = Access::kRead;
  bool optional = false;
  Filter filter = Filter::kNone;
};

/// What each kind gets in Argument::data.
enum class ParameterKind : std::uint8_t {
  kContext,         ///< The Context.
  kCommands,        ///< The Commands.
  kQuery,           ///< Its Matches.
  kUntypedQuery,    ///< One UntypedQuery.
  kUntypedQueries,  ///< Every UntypedQuery.
  kResource,        ///< The value.
  kReader,          ///< The events.
  kWriter,          ///< Its EventBuffer.
  kRemoved,         ///< The entities.
};

struct Parameter {
  ParameterKind kind;
  TypedTerm subject = {};                 ///< Of a resource, reader, writer or removal.
  std::span<const TypedTerm> terms = {};  ///< Of a query.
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

}  // namespace holm::detail
