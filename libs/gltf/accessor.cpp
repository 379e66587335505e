#include "libs/gltf/accessor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace holm::gltf {
namespace {

constexpr std::size_t kFloatType = 5126;

/// Calls `use` with a zero of the type that a componentType stands for.
template <class Use>
auto with_type(const Property& type, Use use) {
  switch (type.whole()) {
    case 5120:
      return use(std::int8_t{});
    case 5121:
      return use(std::uint8_t{});
    case 5122:
      return use(std::int16_t{});
    case 5123:
      return use(std::uint16_t{});
    case 5125:
      return use(std::uint32_t{});
    case kFloatType:
      return use(float{});
    default:
      type.refuse("is unknown");
  }
}

std::size_t width_of(const Property& type) {
  const std::string_view name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name.back() - '0';
  if (name != "MAT4") type.refuse("is not a scalar, a vector or a MAT4");
  return 16;
}

/// `source` has the bufferView and the byteOffset.
template <class Number>
std::vector<Number> read_elements(Document& document, const Property& source, const Property& type,
                                  std::size_t count, std::size_t width) {
  if (std::is_integral_v<Number> && type.whole() == kFloatType) type.refuse("is no integer");
  const std::size_t view = source["bufferView"].whole();
  const Bytes bytes = document.view(view);
  const std::size_t offset = source["byteOffset"].whole(0);
  const std::size_t gap = document["bufferViews"].item(view, "buffer view")["byteStride"].whole(0);
  return with_type(type, [&](auto stored) {
    const std::size_t size = width * sizeof(stored);
    const std::size_t stride = gap != 0 ? gap : size;
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size())
      source.refuse("reaches past the end of its buffer view");
    std::vector<Number> numbers(count * width);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < width; ++k) {
        std::memcpy(&stored, &bytes[offset + i * stride + k * sizeof(stored)], sizeof(stored));
        numbers[i * width + k] =
            static_cast<Number>(stored);  // NOLINT(bugprone-signed-char-misuse)
      }
    }
    return numbers;
  });
}

}  // namespace

Accessor::Accessor(Document& document, const Property& index)
    : document_(document),
      json_(document["accessors"].item(index.whole(), "accessor")),
      count_(json_["count"].whole()),
      width_(width_of(json_["type"])) {}

float Accessor::unit() const {
  if (!json_["normalized"].flag() || json_["componentType"].whole() == kFloatType) return 1;
  return with_type(json_["componentType"], [](auto stored) {
    return static_cast<float>(std::numeric_limits<decltype(stored)>::max());
  });
}

template <class Number>
std::vector<Number> Accessor::read() const {
  const Property type = json_["componentType"];
  std::vector<Number> numbers = json_["bufferView"]
                                    ? read_elements<Number>(document_, json_, type, count_, width_)
                                    : std::vector<Number>(count_ * width_);
  const Property sparse = json_["sparse"];
  if (!sparse) return numbers;
  const std::size_t count = sparse["count"].whole();
  if (count > count_) sparse.refuse("is longer than its accessor");
  const auto places = read_elements<std::uint32_t>(document_, sparse["indices"],
                                                   sparse["indices"]["componentType"], count, 1);
  const auto values = read_elements<Number>(document_, sparse["values"], type, count, width_);
  for (std::size_t i = 0; i < count; ++i) {
    if (places[i] >= count_) sparse.refuse("has an index past its end");
    std::copy_n(&values[i * width_], width_, &numbers[places[i] * width_]);
  }
  return numbers;
}

std::vector<float> Accessor::floats() const {
  std::vector<float> numbers = read<float>();
  if (const float divisor = unit(); divisor != 1) {
    for (float& number : numbers) number = std::max(number / divisor, -1.0F);
  }
  return numbers;
}

std::vector<float> Accessor::finite_floats(std::size_t width) const {
  if (width != width_) json_["type"].refuse("does not suit its use");
  std::vector<float> numbers = floats();
  require_finite(numbers, json_);
  return numbers;
}

std::vector<std::uint32_t> Accessor::indices() const {
  if (width_ != 1) json_["type"].refuse("does not suit its use");
  return read<std::uint32_t>();
}

void require_finite(const std::vector<float>& numbers, const Property& accessor) {
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
    accessor.refuse("has a number that is not finite");
}

}  // namespace holm::gltf
