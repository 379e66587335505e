#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "holm/v1/types.pb.h"

namespace holm::tools {

template <typename T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Types of the packages "a" and "b", with a field of every kind between them.
const std::vector<v1::Type>& sample_types();
const v1::Type& sample_type(std::string_view name);

}  // namespace holm::tools
