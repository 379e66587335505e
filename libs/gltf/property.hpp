#pragma once

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace holm::gltf {

/// Throws std::runtime_error, as all that follows does.
[[noreturn]] void refuse_invalid(const std::string& cause);

/// A value in a file's JSON, or the lack of one. Asking for the wrong type refuses the file, and so
/// does asking for a missing value without a fallback.
class Property {
 public:
  Property() = default;
  explicit Property(const nlohmann::json& root) : value_(&root) {}

  explicit operator bool() const { return value_ != nullptr; }
  /// `key` must outlive the result.
  Property operator[](const char* key) const;
  [[nodiscard]] Property extension(const char* name) const { return (*this)["extensions"][name]; }
  [[nodiscard]] bool is_object() const { return value_ != nullptr && value_->is_object(); }
  [[nodiscard]] bool is_list() const { return value_ != nullptr && value_->is_array(); }
  [[nodiscard]] bool is_text() const { return value_ != nullptr && value_->is_string(); }

  /// A missing list is empty.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Property> items() const;
  /// `what` is the word for one item, as in "it has no mesh 3".
  [[nodiscard]] Property item(std::size_t index, const char* what) const;
  /// This number as a place in a list of `count`, or kNone if it is missing.
  [[nodiscard]] int index(std::size_t count, const char* what) const;

  /// Below 2^32, so that a product of two fits.
  [[nodiscard]] std::size_t whole() const;
  [[nodiscard]] std::size_t whole(std::size_t fallback) const { return *this ? whole() : fallback; }
  [[nodiscard]] float number() const;
  [[nodiscard]] float number(float fallback) const { return *this ? number() : fallback; }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string_view text(std::string_view fallback = "") const;
  [[nodiscard]] std::vector<float> numbers(std::size_t count) const;
  template <glm::length_t Length>
  [[nodiscard]] glm::vec<Length, float> vector(glm::vec<Length, float> fallback) const {
    if (!*this) return fallback;
    const std::vector<float> found = numbers(Length);
    for (glm::length_t i = 0; i < Length; ++i) fallback[i] = found[i];
    return fallback;
  }
  /// Empty if it is missing.
  [[nodiscard]] std::string json() const;

  /// `cause` goes on from its place, as in: "count" in accessors[3] is missing.
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  const nlohmann::json* value_ = nullptr;
  const char* key_ = nullptr;
  /// The outermost list that it is in, and where in that.
  const char* list_ = nullptr;
  std::size_t position_ = 0;
};

}  // namespace holm::gltf
