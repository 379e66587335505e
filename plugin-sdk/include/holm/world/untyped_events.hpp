// Events and removals of types that the plugin was not compiled against.
#pragma once

#include <cstddef>
#include <span>

#include "holm/data/entity.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/values.hpp"

namespace holm {
namespace detail {
class Run;
}

/// A system parameter. Each method takes a position in the option of its name, and throws
/// std::out_of_range past the last.
class UntypedEvents {
 public:
  /// A copy of the unread events of SystemOptions::receives[nth].
  [[nodiscard]] Values received(std::size_t nth) const;
  /// The entities that lost SystemOptions::removals[nth] since the system's last run.
  [[nodiscard]] std::span<const Entity> removed(std::size_t nth) const;
  /// Throws std::logic_error unless they are of the type SystemOptions::sends[nth].
  void send(std::size_t nth, const Values& events) const;

 private:
  friend detail::Bind<UntypedEvents>;
  explicit UntypedEvents(detail::Run* run) : run_(run) {}

  detail::Run* run_;
};

template <>
struct detail::Bind<UntypedEvents> {
  static constexpr Parameter kParameter{ParameterKind::kUntypedEvents};
  static UntypedEvents make(Argument argument) {
    return UntypedEvents(static_cast<Run*>(argument.data));
  }
};

}  // namespace holm
