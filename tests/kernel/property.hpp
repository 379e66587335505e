// RapidCheck with a fixed seed, so that a failure repeats. HOLM_TEST_SEED picks another.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

namespace holm::ecs {

template <typename Property>
void check_property(int cases, Property property) {
  const char* seed = std::getenv("HOLM_TEST_SEED");
  rc::detail::TestParams params;
  params.seed = seed == nullptr ? 1 : std::strtoull(seed, nullptr, 10);
  params.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

inline int below(std::size_t bound) {
  return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(bound)));
}

}  // namespace holm::ecs
