// The types of the scenarios. Every file of the plugin includes this, as a user's would.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

struct Number {
  std::int32_t value = 0;
};
HOLM_COMPONENT(Number, value);
HOLM_ATTRIBUTE(Number, "replicated");

struct Weight {
  double kilograms = 1.5;
};
HOLM_COMPONENT(Weight, kilograms);
HOLM_ATTRIBUTE(Weight, "replicated", "slowly");
HOLM_ATTRIBUTE(Weight, "physical");
HOLM_FIELD_ATTRIBUTE(Weight, kilograms, "unit", "kg");

struct Odd {};
HOLM_COMPONENT(Odd);

struct Total {
  std::int64_t sum = 100;
};
HOLM_RESOURCE(Total, sum);
HOLM_TRANSIENT(Total);

struct Bell {};
HOLM_EVENT(Bell);

namespace post {

struct Letter {
  holm::Entity to;
  holm::String text;
};
HOLM_EVENT(Letter, to, text);

struct Label {
  holm::String text = "unnamed";
  holm::List<holm::String> aliases;
};

}  // namespace post

HOLM_COMPONENT(post::Label, text, aliases);

struct Door {
  enum class State : std::int8_t { broken = -1, shut, open };
};
HOLM_ENUM(Door::State, broken, shut, open);

struct Lamp {
  enum State : std::uint64_t { off, blinding = UINT64_MAX };
};
HOLM_ENUM(Lamp::State, off, blinding);

struct Stop {
  std::uint8_t platform = 1;
  holm::String name = "Halt";
};
HOLM_STRUCT(Stop, platform, name);

/// One field of every kind, with padding between them.
struct Everything {
  bool flag = true;
  std::int64_t i64 = INT64_MIN;
  std::int8_t i8 = -8;
  std::int16_t i16 = -16;
  std::int32_t i32 = -32;
  std::uint8_t u8 = 200;
  std::uint64_t u64 = UINT64_MAX;
  std::uint16_t u16 = 60000;
  std::uint32_t u32 = 4000000000;
  float f32 = 0.1F;
  double f64 = -1e300;
  Door::State door = Door::State::broken;
  Lamp::State lamp = Lamp::blinding;
  holm::Entity entity;
  std::int16_t grid[2][2] = {{1, 2}, {3, 0}};
  std::array<Stop, 2> ends = {Stop{}, Stop{2, "Terminus"}};
  holm::String text = "caf\xc3\xa9 \"?\"\n";
  holm::List<Stop> route = {Stop{7, "Seven"}};
  holm::List<holm::List<float>> rows = {{1, 2}, {}, {3}};
  Weight weight = {9};
};
// Not in the order of the struct, which the macro allows.
HOLM_COMPONENT(Everything, weight, flag, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, door, lamp,
               entity, grid, ends, text, route, rows);
