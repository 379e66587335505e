#pragma once

#include <json/value.h>

namespace holm::content {

/// Whether `number` is a whole multiple of `step`, which is above 0. Both count as the decimals
/// that people write, so 19.99 is a multiple of 0.01, although no double is either.
bool is_multiple(const Json::Value& number, const Json::Value& step);

}  // namespace holm::content
