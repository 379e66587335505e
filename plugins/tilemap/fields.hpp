// From the names and values of Tiled's properties to components and their fields.
#pragma once

#include <functional>
#include <map>

#include "types.hpp"

/// The components that maps may give to entities.
class ComponentTypes {
 public:
  explicit ComponentTypes(const holm::Plugin& plugin);

  /// By a full or a short name; null if there is none. Throws std::invalid_argument if there are
  /// two.
  [[nodiscard]] const holm::Type* find(std::string_view name) const;
  /// The component that a name such as "Health.now" starts with, or null, and the rest of it.
  [[nodiscard]] std::pair<const holm::Type*, std::string> split(const std::string& name) const;
  /// `; did you mean "Health"?`, or nothing. `among_own` leaves out the shipped packages.
  [[nodiscard]] std::string suggestion(std::string_view name, bool among_own) const;

  [[nodiscard]] const std::vector<const holm::Type*>& all() const { return all_; }
  /// Null in a game without physics.
  [[nodiscard]] const holm::Type* collider() const { return find("physics.Collider"); }

 private:
  std::vector<const holm::Type*> all_;
  std::vector<std::string> names_;  ///< Those of the game's own packages are first.
  std::size_t own_count_ = 0;
  std::map<std::string, std::vector<const holm::Type*>, std::less<>> by_name_;
};

/// Gives the entity of one of the map's objects, if there is such an object.
using FindObject = std::function<std::optional<holm::Entity>(std::uint32_t id)>;

/// `path` is as in "now" or "position.x". Throws std::logic_error with the cause.
void set_field(const holm::Value& component, std::string_view path, std::string_view text,
               const FindObject& find_object = {});

std::vector<std::string> field_names(const holm::Shape& shape);
