#pragma once

#include <type_traits>

#include "holm/system/detail/parameter.hpp"

namespace holm {

/// A system parameter: points at the world's one T. `Resource<const T>` only reads it.
template <class T>
class Resource {
 public:
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  friend detail::Bind<Resource>;
  explicit Resource(T* value) : value_(value) {}

  T* value_;
};

template <class T>
struct detail::Bind<Resource<T>> {
  static constexpr Parameter kParameter{ParameterKind::kResource,
                                        {entry_as<std::remove_const_t<T>, Role::kResource>(),
                                         std::is_const_v<T> ? Access::kRead : Access::kWrite}};
  static Resource<T> make(Argument argument) { return Resource<T>(static_cast<T*>(argument.data)); }
};

}  // namespace holm
