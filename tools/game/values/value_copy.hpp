// Moving values from one heap of strings and lists to another. All handles are local.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "holm/layout/entity.hpp"

namespace holm::v1 {
class Shape;
class Type;
}  // namespace holm::v1

namespace holm::tools {

/// Appends `bytes` to `heap`, and writes their handle to `out`.
void store_in(std::string& heap, std::string_view bytes, char* out);

/// The type's default, with its strings and lists copied to `heap`.
std::string default_in(std::string& heap, const v1::Type& type);

/// What a new element of a list begins as, likewise.
std::string default_in(std::string& heap, const v1::Shape& element);

struct ValueCopy {
  const std::string& from;
  std::string& to;  ///< If it is `from` itself, only what changes is stored again.
  std::function<layout::EntityId(layout::EntityId)> rename;  ///< If empty, entities stay.

  /// Makes `values`, any number of that shape, point into `to`.
  void adopt(const v1::Shape& shape, std::span<char> values) const;
};

}  // namespace holm::tools
