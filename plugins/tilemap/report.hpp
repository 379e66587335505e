// Messages about faults in maps.
#pragma once

#include <cstdio>
#include <set>
#include <string>

inline std::set<std::string>& reported() {
  static std::set<std::string> messages;
  return messages;
}

/// Prints each message once, and at most 20 until a map is read again.
inline void report(const std::string& message) {
  constexpr std::size_t kMost = 20;
  if (reported().size() > kMost || !reported().insert(message).second) return;
  std::puts(reported().size() > kMost ? "further faults are not named" : message.c_str());
}

inline void forget_reports() { reported().clear(); }
