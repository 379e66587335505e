// From a path such as Health.current to a value of the player's, or of a resource.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <optional>
#include <string>

/// Where each type is among a system's untyped parameters. Data can change while the game runs, so
/// the system reads every type.
class BindingTable {
 public:
  struct Location {
    bool is_resource = false;
    std::size_t position = 0;
    std::string type;
    std::string ambiguous_with = {};  ///< Another type with the same short name.
  };

  /// Adds to `options` all but the resources in `taken`.
  BindingTable(const holm::Plugin& plugin, std::initializer_list<std::string_view> taken,
               holm::SystemOptions& options);

  std::map<std::string, Location, std::less<>> locations;  ///< By full name, and by short name.
};

/// For one run. A path that is wrong is reported, and gives nothing.
class Bindings {
 public:
  Bindings(const BindingTable& binding_table, std::optional<holm::Row> player,
           holm::UntypedResources resources)
      : table_(binding_table), player_(player), resources_(resources) {}

  /// A path that starts with a dot is within `element`.
  holm::Value value(std::string_view path, const holm::Value& element = {});
  /// From a path, or as it is written.
  double number(std::string_view text);
  /// With each {path} and {path:decimals} filled in.
  std::string text(std::string_view pattern, const holm::Value& element = {});

  bool has_read_plugins = false;

 private:
  holm::Value root_value(std::string_view& path);

  const BindingTable& table_;
  std::optional<holm::Row> player_;
  holm::UntypedResources resources_;
};
