// JSON to the bytes of one value, for every kind of proto/holm/v1/types.proto.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "holm/layout/entity.hpp"
#include "tools/game/text/json_file.hpp"

namespace holm::v1 {
class Shape;
class Type;
}  // namespace holm::v1

namespace holm::tools {

/// The value of a JSON number that is whole and in [0, most], however it is spelt.
std::optional<std::uint64_t> whole_number(const JsonFile& file, const Json::Value& json,
                                          std::uint64_t most);

class ValueReader {
 public:
  /// Gives the entity that a JSON id names, and reports for itself if there is none.
  using FindEntity = std::function<layout::EntityId(const Json::Value&)>;

  /// Strings and lists go to the end of `heap`, and get local handles.
  ValueReader(const JsonFile& file, FindEntity find_entity, std::string& heap, ErrorList& errors)
      : file_(file), find_entity_(std::move(find_entity)), heap_(heap), errors_(errors) {}

  /// The type's default, with its strings and lists copied to the heap.
  std::string default_of(const v1::Type& type);

  /// Overwrites the parts of `value` that `json` gives.
  void read(const v1::Type& type, const Json::Value& json, std::string& value);
  /// The same for any shape. Messages call the value `name`.
  void read(const std::string& name, const v1::Shape& shape, const Json::Value& json,
            std::string& value);

 private:
  /// The way from the type to the value in hand, for messages.
  struct Path {
    const Path* parent = nullptr;
    const std::string* name = nullptr;  ///< If null, `index` applies.
    std::size_t index = 0;

    [[nodiscard]] std::string text() const;
  };

  void read(const v1::Shape& shape, const Json::Value& json, const Path& path, char* out);
  void read_integer(const v1::Shape& shape, const Json::Value& json, const Path& path, char* out);
  template <typename Float>
  void read_float(const Json::Value& json, const Path& path, char* out);
  void read_enum(const v1::Shape& shape, const Json::Value& json, const Path& path, char* out);
  void read_struct(const v1::Shape& shape, const Json::Value& json, const Path& path, char* out);
  void read_items(const v1::Shape& item, const Json::Value& json, const Path& path, char* out);
  void read_string(const Json::Value& json, const Path& path, char* out);
  void read_list(const v1::Shape& shape, const Json::Value& json, const Path& path, char* out);

  bool has_room(std::uint64_t size, const Json::Value& json, const Path& path);
  void refuse(const Json::Value& json, const Path& path, const std::string& wanted);

  const JsonFile& file_;
  FindEntity find_entity_;
  std::string& heap_;
  ErrorList& errors_;
};

}  // namespace holm::tools
