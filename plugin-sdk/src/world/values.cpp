#include "holm/world/values.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "data/packing.hpp"
#include "holm/v1/types.pb.h"
#include "process/catalogue.hpp"
#include "process/globals.hpp"

namespace holm {

Values::Values(const Type& type, std::size_t count)
    : type_(&type), count_(count), bytes_(count * type.shape->size) {
  const detail::Catalogue& catalogue = detail::process_catalogue();
  const v1::Values& defaults = catalogue.description(catalogue.id_of(type.name)).default_value();
  if (defaults.data().empty() || bytes_.empty()) return;
  const std::size_t size = type.shape->size;
  detail::unpack_value(*type.shape, defaults.data(), defaults.heap(), bytes_.data());
  for (std::size_t i = 1; i < count; ++i) std::copy_n(bytes_.data(), size, &bytes_[i * size]);
}

Value Values::at(std::size_t index, bool writable) const {
  if (index >= count_) {
    throw std::out_of_range("no value " + std::to_string(index) + " among " +
                            std::to_string(count_));
  }
  // A Value without an address is absent, and a tag has none of its own.
  static std::byte tag;
  auto* first = const_cast<std::byte*>(bytes_.data());
  return {*type_->shape, bytes_.empty() ? &tag : first + (index * type_->shape->size), writable};
}

}  // namespace holm
