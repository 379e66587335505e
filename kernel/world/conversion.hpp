// Carries values from one layout of a type to another, field by field and by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/world/heap.hpp"
#include "kernel/world/schema.hpp"

namespace holm::ecs {

class Conversion {
 public:
  /// `path` begins each of the losses.
  Conversion(const Shape& from, const Shape& to, const std::string& path);

  /// What some value could lose, as phrases: "motion.Position.z is gone".
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

  /// `rows` new values. Whatever cannot be carried over is as in `fallback`, which is one new
  /// value, or zero inside a list. All handles are the heap's.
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
    std::shared_ptr<const Conversion> element;
  };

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
};

}  // namespace holm::ecs
