// The game's types that name a shader, whose fields are its parameters.
#pragma once

#include <array>
#include <holm/holm.hpp>
#include <string>
#include <vector>

/// A shader reads it as a vec4.
using ShaderSlot = std::array<float, 4>;

class ShaderType {
 public:
  static constexpr std::size_t kMaxImages = 4;
  static constexpr std::size_t kMaxSlots = 256;

  /// Throws std::invalid_argument for a type that is too large.
  ShaderType(const holm::Type& type, std::string_view attribute);

  /// Appends slot_count() slots, and replaces `images`.
  void read(holm::Value value, std::vector<ShaderSlot>& slots,
            std::vector<std::string>& images) const;
  [[nodiscard]] std::size_t slot_count() const { return slot_count_; }

  std::string name;
  std::string file;
  bool is_screen;
  /// GLSL that declares `params`, its images, and read_parameters().
  std::string declarations;

 private:
  const holm::Shape* shape_;
  std::size_t slot_count_ = 0;
};

struct ShaderValues {
  const ShaderType* type;
  std::vector<ShaderSlot> slots = {};
  std::vector<std::string> images = {};
};

/// It never changes, so any thread may use it.
struct ShaderTypes {
  explicit ShaderTypes(const holm::Plugin& plugin);

  /// What the last two functions read. It goes first among a system's queries and resources.
  void add_terms(holm::SystemOptions& options) const;
  [[nodiscard]] std::size_t query_count() const { return materials.size() + screens.size(); }
  /// Both are null if the entity has none.
  [[nodiscard]] std::pair<const ShaderType*, const holm::UntypedQuery*> material_of(
      holm::Entity entity, std::span<const holm::UntypedQuery> queries) const;
  /// In the order of their types' names.
  [[nodiscard]] std::vector<ShaderValues> screen_values(std::span<const holm::UntypedQuery> queries,
                                                        holm::UntypedResources resources) const;

  std::vector<ShaderType> materials;
  std::vector<ShaderType> screens;
  std::vector<ShaderType> screen_resources;
};
