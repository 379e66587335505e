// From checked JSON to the layouts that tools/content/shapes.hpp makes of schemas.
#pragma once

#include <json/value.h>

#include <cstdint>
#include <holm/system/plugin.hpp>
#include <string>

#include "libs/content/schemas/schemas.hpp"
#include "record_index.hpp"
#include "state.hpp"

/// The type that the tools made for a `collection`, `effect` or `word` of that name. Throws if
/// there is none.
const holm::Type& type_for(const holm::Plugin& plugin, std::string_view kind, std::string_view name,
                           std::optional<std::string_view> extension = std::nullopt);

struct ValueWriter {
  const holm::content::Schemas& schemas;
  const ContentStore& store;
  RecordIndex& index;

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
