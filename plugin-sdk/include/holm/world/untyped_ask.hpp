// Asking manual systems that the plugin was not compiled against.
#pragma once

#include <cstddef>
#include <string>

#include "holm/system/detail/parameter.hpp"
#include "holm/world/answer.hpp"
#include "holm/world/values.hpp"

namespace holm {
namespace detail {
class Run;
}

/// For SystemOptions::asks.
struct AskTerm {
  std::string system;         ///< "package.system", or "system" within this package.
  std::string argument = {};  ///< The messages that it takes and gives, as "package.Name",
  std::string answer = {};    ///< or empty for one that it lacks.
};

/// Asks one system, as Ask does.
class UntypedAsk {
 public:
  /// One answer for each argument, in order, or none at all. A system that has no argument takes
  /// Values(), and is asked once. Throws std::logic_error if the arguments are of another type.
  Answer<Values> operator()(const Values& arguments = {}) const;

 private:
  friend class UntypedAsks;
  UntypedAsk(detail::Run* run, std::size_t nth) : run_(run), nth_(nth) {}

  detail::Run* run_;
  std::size_t nth_;
};

/// A system parameter: one UntypedAsk for each of SystemOptions::asks, in that order.
class UntypedAsks {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Throws std::out_of_range past the last.
  UntypedAsk operator[](std::size_t index) const;

 private:
  friend detail::Bind<UntypedAsks>;
  explicit UntypedAsks(detail::Argument bound)
      : run_(static_cast<detail::Run*>(bound.data)), size_(bound.count) {}

  detail::Run* run_;
  std::size_t size_;
};

template <>
struct detail::Bind<UntypedAsks> {
  static constexpr Parameter kParameter{ParameterKind::kUntypedAsks};
  static UntypedAsks make(Argument argument) { return UntypedAsks(argument); }
};

}  // namespace holm
