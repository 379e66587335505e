#pragma once

#include <cstdio>
#include <set>
#include <string>

/// A mistake in a view is met in every frame, and is printed in the first.
inline void complain(const std::string& text) {
  constexpr std::size_t kMost = 1000;
  static std::set<std::string> said;
  if (said.size() < kMost && said.insert(text).second) std::puts(text.c_str());
}
