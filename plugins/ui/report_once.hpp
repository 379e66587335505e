#pragma once

#include <cstdio>
#include <set>
#include <string>

/// An error in a view is met in every frame, and is printed in the first.
inline void report_once(const std::string& text) {
  constexpr std::size_t kMax = 1000;
  static std::set<std::string> reported;
  if (reported.size() < kMax && reported.insert(text).second) std::puts(text.c_str());
}
