#pragma once

#include <array>
#include <cstdint>
#include <holm/declare.hpp>

enum class Mood : std::int16_t { calm = 0, angry = -3, asleep = 300 };
HOLM_ENUM(Mood, calm, angry, asleep);

struct Point {
  float x = 0, y = 0;
};
HOLM_STRUCT(Point, x, y);

struct Label {
  std::uint8_t weight = 9;
  holm::String name;
};
HOLM_STRUCT(Label, weight, name);

struct Everything {
  bool flag = true;
  std::int8_t tiny = -8;
  std::int16_t small = -16;
  std::int32_t medium = -32;
  std::int64_t large = -9007199254740995;
  std::uint8_t byte = 8;
  std::uint16_t word = 16;
  std::uint32_t dword = 32;
  std::uint64_t qword = 18446744073709551613U;
  float single = 0.5;
  double wide = 0.1;
  Mood mood = Mood::angry;
  holm::Entity other = {};
  std::array<std::int32_t, 3> grid = {1, 2, 3};
  Point at = {1, 2};
  std::array<Point, 2> corners = {};
  holm::String text = "héllo";
  holm::List<std::int32_t> numbers = {4, 5};
  holm::List<holm::String> words = {};
  holm::List<Label> labels = {};
};
HOLM_COMPONENT(Everything, flag, tiny, small, medium, large, byte, word, dword, qword, single, wide,
               mood, other, grid, at, corners, text, numbers, words, labels);

struct Position {
  float x = 0, y = 0;
};
HOLM_COMPONENT(Position, x, y);
HOLM_ATTRIBUTE(Position, "replicated");
HOLM_FIELD_ATTRIBUTE(Position, x, "unit", "m");

struct Velocity {
  float x = 0, y = 0;
};
HOLM_COMPONENT(Velocity, x, y);

struct Boost {
  float factor = 2;
};
HOLM_COMPONENT(Boost, factor);

struct Frozen {};
HOLM_COMPONENT(Frozen);

struct Scratch {
  std::uint32_t value = 0;
};
HOLM_COMPONENT(Scratch, value);
HOLM_TRANSIENT(Scratch);

struct Bank {
  std::uint32_t coins = 10;
  bool open = true;
};
HOLM_RESOURCE(Bank, coins, open);

enum class Verb : std::uint8_t {
  spawn,
  despawn,
  add,
  remove,
  adopt,
  orphan,
  scene,
  look,
  ping,
  ask,
  pay,
  shut,
  post,
  fail,
  mail
};
HOLM_ENUM(Verb, spawn, despawn, add, remove, adopt, orphan, scene, look, ping, ask, pay, shut, post,
          fail, mail);

struct Order {
  Verb verb = Verb::spawn;
  std::uint32_t coins = 0;
  holm::Entity entity, other;
};
HOLM_EVENT(Order, verb, coins, entity, other);

struct Ping {
  holm::String text;
};
HOLM_EVENT(Ping, text);

struct Question {
  holm::Entity entity;
};
HOLM_MESSAGE(Question, entity);

struct Weight {
  float x = 0;
  holm::String text;
};
HOLM_MESSAGE(Weight, x, text);

struct Amount {
  std::uint32_t coins = 0;
};
HOLM_MESSAGE(Amount, coins);

struct Counter {
  std::uint32_t value = 0;
  holm::Entity other = {};
  holm::String made = {}, copied = {}, later = {};
};
HOLM_COMPONENT(Counter, value, other, made, copied, later);

struct Pulse {
  std::uint32_t amount = 0;
};
HOLM_EVENT(Pulse, amount);

struct Tile {
  std::uint32_t value = 0;
  std::array<std::uint64_t, 31> filler = {};
};
HOLM_COMPONENT(Tile, value, filler);

struct Poke {
  std::uint8_t way = 0;
  holm::Entity entity, other;
};
HOLM_EVENT(Poke, way, entity, other);

struct Options {
  std::uint32_t bodies = 3;
  holm::String greeting = "hello";
  holm::List<float> steps;
  holm::String fuses;
};
HOLM_OPTIONS(Options, bodies, greeting, steps, fuses);

enum class Grade : std::uint8_t { plain, fine };
HOLM_ENUM(Grade, plain, fine);
HOLM_ENUMERATOR_FORMERLY(Grade, fine, "good");

struct Armour {
  Grade grade = Grade::plain;
  std::int64_t strength = 0;
  float polish = 1.5;
};
HOLM_COMPONENT(Armour, grade, strength, polish);
HOLM_FORMERLY(Armour, "Shield");
HOLM_FIELD_FORMERLY(Armour, strength, "power");

struct Health {
  std::uint8_t percent = 0;
  holm::String name;
};
HOLM_COMPONENT(Health, percent, name);

struct OldHealth {
  holm::String name;
  float fraction = 0;
};
HOLM_MESSAGE(OldHealth, name, fraction);

struct Score {
  std::uint32_t points = 0;
};
HOLM_RESOURCE(Score, points);
