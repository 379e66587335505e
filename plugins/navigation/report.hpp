#pragma once

#include <cstdio>
#include <set>
#include <string>

/// Prints each of the first 20 messages once.
inline void report(const std::string& message) {
  static std::set<std::string> printed;
  if (printed.size() < 20 && printed.insert(message).second) std::puts(message.c_str());
}
