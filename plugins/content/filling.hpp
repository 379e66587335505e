// From checked JSON to the layouts that tools/content/shapes.hpp makes of schemas.
#pragma once

#include <json/value.h>

#include <cstdint>
#include <holm/plugin.hpp>
#include <map>
#include <string>
#include <unordered_map>

#include "libs/content/schemas/schemas.hpp"
#include "state.hpp"

/// The type that the tools made for a `collection`, `effect` or `word` of that name. Throws if
/// there is none.
const holm::Type& type_for(const holm::Plugin& plugin, std::string_view kind, std::string_view name,
                           std::optional<std::string_view> extension = std::nullopt);

/// Finds records by id. It is only a cache of the ContentStock that each call is given.
class Index {
 public:
  /// -1 if there is none.
  std::int32_t find(const ContentStock& stock, const std::string& collection,
                    const std::string& id);
  /// Empty if there is one; else "cause; way out".
  std::string objection(const ContentStock& stock, const std::string& collection,
                        const std::string& id);

 private:
  struct Positions {
    std::uint64_t ids_hash = 0;
    std::unordered_map<std::string, std::int32_t> by_id;
  };
  std::map<std::string, Positions> collections_;
};

struct Filler {
  const holm::content::Schemas& schemas;
  const ContentStock& stock;
  Index& index;

  /// The fields of `object` are the last of the struct `target`, which is zero.
  void fill_fields(const holm::Value& target, const holm::content::Shape& object,
                   const Json::Value& json) const;
  void fill_ref(const holm::Value& target, const std::string& collection,
                const std::string& id) const;

 private:
  void fill(const holm::Value& target, const holm::content::Shape& shape,
            const Json::Value& json) const;
  void fill_map(const holm::Value& target, const holm::content::Shape& shape,
                const Json::Value& json) const;
  void fill_effects(const holm::Value& target, const Json::Value& json) const;
};
