#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holm/data/builtin.hpp"
#include "holm/world/call.hpp"
#include "holm/world/values.hpp"

namespace holm {

/// Calls of manual systems that commit together or not at all, listed at run time. It lasts as long
/// as the strings and lists in its arguments do.
class Transaction {
 public:
  struct Step {
    std::string system;
    const detail::TypeEntry* type = nullptr;  ///< Of the argument; null if there is none.
    std::vector<std::byte> argument;
    const Type* untyped = nullptr;  ///< In place of `type`, if the argument was Values.
  };

  /// Adds Calls, such as deps::wallet::pay({buyer, 5}).
  template <class... Calls>
  Transaction& add(const Calls&... calls) {
    constexpr bool kAllCalls = (detail::is_call<Calls> && ...);
    static_assert(kAllCalls,
                  "holm: a transaction is made of calls, such as deps::PACKAGE::SYSTEM(argument)");
    if constexpr (kAllCalls) {
      (append(Calls::kName, detail::message_entry<typename Calls::Argument>(), &calls.argument),
       ...);
    }
    return *this;
  }

  /// Adds a call of a system whose name is known only at run time: "package.system", or "system"
  /// within this package. If the game has no such system, the transaction fails.
  template <class Argument>
  Transaction& call(std::string_view system, const Argument& argument) {
    return append(system, detail::message_entry<Argument>(), &argument);
  }
  /// One call for each of the values.
  Transaction& call(std::string_view system, const Values& arguments);
  Transaction& call(std::string_view system) { return append(system, nullptr, nullptr); }

  [[nodiscard]] std::span<const Step> steps() const { return steps_; }

 private:
  Transaction& append(std::string_view system, const detail::TypeEntry* type, const void* argument);

  std::vector<Step> steps_;
};

}  // namespace holm
