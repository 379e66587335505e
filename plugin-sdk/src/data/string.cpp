#include "holm/data/string.hpp"

namespace holm {

layout::Handle String::store(std::string_view text) {
  const detail::Allocation allocation = detail::allocate(text.size());
  text.copy(reinterpret_cast<char*>(allocation.bytes), text.size());
  return allocation.handle;
}

}  // namespace holm
