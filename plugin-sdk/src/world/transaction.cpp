#include "holm/world/transaction.hpp"

#include <span>
#include <string>

namespace holm {

Transaction& Transaction::call(std::string_view system, const Values& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::span<const std::byte> bytes = arguments[i].bytes();
    steps_.push_back(
        {std::string(system), nullptr, {bytes.begin(), bytes.end()}, arguments.type()});
  }
  return *this;
}

Transaction& Transaction::append(std::string_view system, const detail::TypeEntry* type,
                                 const void* argument) {
  const auto* bytes = static_cast<const std::byte*>(argument);
  const std::size_t size = type == nullptr ? 0 : type->shape->size;
  steps_.push_back({std::string(system), type, {bytes, bytes + size}});
  return *this;
}

}  // namespace holm
