#pragma once

#include <cstdio>
#include <set>
#include <string>

/// An error is met in every tick, and is printed in the first. `describe()` gives the message,
/// which may take long to find, and `key` tells the error from others.
template <class Describe>
void report_once(const std::string& key, Describe describe) {
  constexpr std::size_t kMax = 1000;
  static std::set<std::string> reported;
  if (reported.size() < kMax && reported.insert(key).second) std::puts(describe().c_str());
}

inline void report_once(const std::string& text) {
  report_once(text, [&] { return text; });
}
