// The parts of the plugin that ../README.md specifies, and its two shorthands.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <deps/partner.hpp>
#include <holm/holm.hpp>
#include <string>
#include <string_view>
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

inline void trip(const char* name) {
  if (!fuses.empty() && std::remove((fuses + "/" + name).c_str()) == 0) std::abort();
}

void declare_orders(holm::Plugin& plugin);
void declare_systems(holm::Plugin& plugin);
