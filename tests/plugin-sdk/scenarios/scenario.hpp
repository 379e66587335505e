// One executable plays many small plugins. The variable SCENARIO chooses which.
#pragma once

#include <cstdio>
#include <exception>
#include <holm/holm.hpp>
#include <string>
#include <string_view>
#include <type_traits>

#include "tests/plugin-sdk/scenarios/types.hpp"

struct Scenario {
  Scenario(const char* name, void (*declare)(holm::Plugin&));
};

#define SCENARIO(name)                                \
  static void name(holm::Plugin&);                    \
  static const Scenario scenario_##name(#name, name); \
  static void name([[maybe_unused]] holm::Plugin& plugin)

template <class T>
std::string to_text(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    char digits[32];
    std::snprintf(digits, sizeof(digits), "%g", value);
    return digits;
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else {
    return std::string(std::string_view(value));
  }
}

/// Prints one line, for the test to check.
template <class... Values>
void print_line(const char* first, const Values&... values) {
  std::string line = first;
  (line.append(" ").append(to_text(values)), ...);
  std::puts(line.c_str());
}

/// Prints the message of what `attempt` throws.
template <class Attempt>
void print_error(Attempt attempt) {
  try {
    attempt();
    print_line("no error");
  } catch (const std::exception& error) {
    print_line(error.what());
  }
}

/// Spawns the Numbers 0 to count - 1. Odd ones have Odd, and multiples of three a Weight.
void spawn_numbers(holm::Plugin& plugin, int count);
