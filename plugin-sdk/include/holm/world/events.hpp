// The system parameters that send and receive events, and that report removals.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "holm/data/entity.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/detail/parallel.hpp"

namespace holm {
namespace detail {

/// The events of one type that a run has sent. They wait here so that they make one record, and do
/// not split the records of commands that are given in between.
struct EventBuffer {
  std::vector<std::byte> bytes;
  std::size_t count = 0;

  void grow(std::size_t size);
};

}  // namespace detail

/// The events that the system has not seen yet, oldest first. They count as seen when the run ends,
/// whether it looked or not.
template <class E>
class Reader : public std::span<const E> {
  friend detail::Bind<Reader>;
  explicit Reader(std::span<const E> events) : std::span<const E>(events) {}
};

/// Sends events, which readers see once the run has succeeded.
template <class E>
class Writer {
 public:
  void send(const E& event) const {
    detail::require_serial("a holm::Writer");
    if constexpr (!std::is_empty_v<E>) {
      const std::size_t used = buffer_->count * sizeof(E);
      if (used + sizeof(E) > buffer_->bytes.size()) buffer_->grow(used + sizeof(E));
      std::memcpy(buffer_->bytes.data() + used, &event, sizeof(E));
    }
    ++buffer_->count;
  }

 private:
  friend detail::Bind<Writer>;
  explicit Writer(detail::EventBuffer* buffer) : buffer_(buffer) {}

  detail::EventBuffer* buffer_;
};

/// The entities that lost the component T since the system's last run, by a remove or a despawn,
/// oldest first.
template <class T>
class Removed : public std::span<const Entity> {
  friend detail::Bind<Removed>;
  explicit Removed(std::span<const Entity> entities) : std::span<const Entity>(entities) {}
};

template <class E>
struct detail::Bind<Reader<E>> {
  static constexpr Parameter kParameter{ParameterKind::kReader,
                                        {entry_as<std::remove_const_t<E>, Role::kEvent>()}};
  static Reader<E> make(Argument argument) { return Reader<E>(argument.as_span<const E>()); }
};

template <class E>
struct detail::Bind<Writer<E>> {
  static constexpr Parameter kParameter{ParameterKind::kWriter, {entry_as<E, Role::kEvent>()}};
  static Writer<E> make(Argument argument) {
    return Writer<E>(static_cast<EventBuffer*>(argument.data));
  }
};

template <class T>
struct detail::Bind<Removed<T>> {
  static constexpr Parameter kParameter{ParameterKind::kRemoved,
                                        {entry_as<std::remove_const_t<T>, Role::kComponent>()}};
  static Removed<T> make(Argument argument) { return Removed<T>(argument.as_span<const Entity>()); }
};

}  // namespace holm
