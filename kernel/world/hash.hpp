// The world hash: one value that two worlds share only if a game could not tell their data apart.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/world/world.hpp"

namespace holm::ecs {

/// Hashes values by what they mean, as world_hash() does.
class Hasher {
 public:
  explicit Hasher(const Heap& heap);
  ~Hasher();

  void add_bytes(const void* data, std::size_t size);
  template <typename T>
  void add(T value) {
    add_bytes(&value, sizeof value);
  }
  void add_value(const ValueLayout& layout, const std::byte* value);
  /// With their number.
  void add_values(const ValueLayout& layout, Bytes values);

  /// The one that later values point into.
  void use(const Heap& heap) { heap_ = &heap; }

  std::string finish();

 private:
  struct State;

  template <typename Float>
  void add_floats(Bytes bytes);
  void flush();

  const Heap* heap_;
  std::unique_ptr<State> state_;
  std::vector<std::byte> buffer_;
  std::size_t used_ = 0;
};

/// 128 bits of XXH3, in hexadecimal, over every entity in order of index, with its components in
/// order of name, and then every resource in order of name.
///
/// It covers fields and the contents of strings and lists. It leaves out padding, transient types,
/// row order, type ids and events, and takes every NaN for one value, as it does every true. A
/// setting counts with its default.
std::string world_hash(const World& world);

}  // namespace holm::ecs
