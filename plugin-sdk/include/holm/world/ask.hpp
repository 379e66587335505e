#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "holm/system/detail/parameter.hpp"
#include "holm/world/answer.hpp"
#include "holm/world/call.hpp"

namespace holm {
namespace detail {

/// Asks the running system's nth callee, and fills in one answer for each argument.
Answer<> ask(void* run, std::size_t nth, const void* arguments, std::size_t rows, void* answers);

}  // namespace detail

/// A system parameter: asks the manual system that the Call `S` names, and waits for its answer.
///
/// There is none if that system refuses, keeps failing, or is absent or disabled. Each question is
/// a round trip between processes, so ask many things in one batch. Strings and lists in an answer
/// last until the run ends.
template <class S>
class Ask {
  static_assert(detail::is_call<S>,
                "holm: Ask takes the name of a manual system: deps::PACKAGE::SYSTEM, or a "
                "holm::Call");
  using Argument = detail::OrNothing<typename S::Argument>;
  using Result = typename S::Answer;

 public:
  Answer<Result> operator()(const Argument& argument) const {
    if constexpr (std::is_void_v<Result>) {
      return detail::ask(run_, nth_, &argument, 1, nullptr);
    } else {
      Result result{};
      Answer<> outcome = detail::ask(run_, nth_, &argument, 1, &result);
      return {std::move(outcome), result};
    }
  }

  Answer<Result> operator()() const {
    static_assert(std::is_void_v<typename S::Argument>, "holm: this system needs an argument");
    return (*this)(Argument());
  }

  /// One answer for each argument, in order, or none at all.
  auto batch(std::span<const Argument> arguments) const {
    if constexpr (std::is_void_v<Result>) {
      return detail::ask(run_, nth_, arguments.data(), arguments.size(), nullptr);
    } else {
      std::vector<Result> results(arguments.size());
      Answer<> outcome =
          detail::ask(run_, nth_, arguments.data(), arguments.size(), results.data());
      return Answer<std::vector<Result>>(std::move(outcome), std::move(results));
    }
  }

  /// The same as batch(). A template, so that braces always mean one argument.
  template <class Arguments>
    requires std::is_convertible_v<const Arguments&, std::span<const Argument>>
  auto operator()(const Arguments& arguments) const {
    return batch(arguments);
  }

 private:
  friend detail::Bind<Ask>;
  explicit Ask(detail::Argument bound) : run_(bound.data), nth_(bound.count) {}

  void* run_;
  std::size_t nth_;
};

template <class S>
struct detail::Bind<Ask<S>> {
  static constexpr Parameter kParameter{.kind = ParameterKind::kAsk, .callee = &callee<S>};
  static Ask<S> make(Argument argument) { return Ask<S>(argument); }
};

}  // namespace holm
