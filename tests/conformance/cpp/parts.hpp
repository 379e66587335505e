// The parts of the plugin that ../README.md specifies, and its shorthands.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deps/partner.hpp>
#include <holm/holm.hpp>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "types.hpp"

using Notes = holm::Writer<deps::partner::Note>;

inline void note(const holm::Context& ctx, Notes notes, std::string_view what,
                 const std::vector<double>& values = {}, std::string_view text = {}) {
  notes.send({ctx.tick(), what, text, values});
}

inline double number(holm::Entity entity) { return static_cast<double>(entity.id()); }
inline double number(bool value) { return value ? 1 : 0; }
inline double top_half(std::uint64_t bits) { return static_cast<double>(bits >> 32U); }

inline std::string fuses;

inline bool take_fuse(const char* name) {
  return !fuses.empty() && std::remove((fuses + "/" + name).c_str()) == 0;
}

inline void trip(const char* name) {
  if (take_fuse(name)) std::abort();
}

inline void stall(const char* name) {
  if (take_fuse(name)) std::this_thread::sleep_for(std::chrono::hours(1));
}

void declare_extras(holm::Plugin& plugin);
void declare_orders(holm::Plugin& plugin);
void declare_systems(holm::Plugin& plugin);
void declare_worlds(holm::Plugin& plugin);
