// Carries values from one layout of a type to another, field by field and by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/world/schema.hpp"
#include "kernel/world/storage/heap.hpp"

namespace holm::ecs {

class Conversion {
 public:
  /// `path` begins each of the losses.
  Conversion(const Shape& from, const Shape& to, const std::string& path);

  /// What some value could lose, as phrases: "motion.Position.z is gone".
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

  /// Whether the new layout is the old one with fewer fields, or in another order.
  [[nodiscard]] bool only_drops_fields() const {
    return losses_.size() == dropped_fields_ && !adds_fields_;
  }

  /// `rows` new values. Whatever cannot be carried over is as in `fallback`, which is one new
  /// value, or inside a list as in the element's default. All handles are the heap's. Throws
  /// std::length_error if a list grows past its limit.
  [[nodiscard]] std::string apply(Bytes values, std::uint64_t rows, Bytes fallback,
                                  Heap& heap) const;

 private:
  struct Step {
    enum class Sort { kCopy, kNumber, kList };

    Sort sort = Sort::kCopy;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;  // In the new value.
    // For a number.
    Kind from_kind = Kind::kBool;
    Kind to_kind = Kind::kBool;
    bool keeps_unnamed = true;
    std::map<std::int64_t, std::optional<std::int64_t>> enumerators;
    // For a list.
    std::shared_ptr<const Conversion> element;
    std::shared_ptr<const Shape> element_shape;
  };

  /// What one apply() has done for a step over a list.
  struct Lists {
    std::string fallback;
    absl::flat_hash_map<std::uint64_t, Handle> converted;
  };
  using ListsByStep = std::map<const Step*, Lists>;

  std::string apply(Bytes values, std::uint64_t rows, Bytes fallback, Heap& heap,
                    ListsByStep& lists) const;
  static Handle convert_list(const Step& step, Handle list, Heap& heap, ListsByStep& lists);
  void add(Step step, std::uint32_t from, std::uint32_t to);
  void add_all(const Conversion& part, std::uint32_t from, std::uint32_t to);
  void lose_as(const Conversion& part);
  void match_fields(const Shape& from, const Shape& to, const std::string& path);
  void match_elements(const Shape& from, const Shape& to, const std::string& path);
  void match_numbers(const Shape& from, const Shape& to, const std::string& path);
  static void convert_number(const Step& step, const std::byte* from, std::byte* to);

  std::uint32_t from_size_;
  std::uint32_t to_size_;
  std::vector<Step> steps_;
  std::vector<std::string> losses_;
  std::size_t dropped_fields_ = 0;
  bool adds_fields_ = false;
};

}  // namespace holm::ecs
