#include "holm/world/answer.hpp"

#include <stdexcept>

namespace holm::detail {

void throw_no_answer(const std::string& reason) {
  throw std::logic_error("an answer was used, but there is none: " + reason);
}

}  // namespace holm::detail
