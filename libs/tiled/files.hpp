// The files that one map is made of.
#pragma once

#include "libs/tiled/element.hpp"
#include "libs/tiled/reader.hpp"

namespace holm::tiled {

/// It notes each file in the map's digest, and each missing image in its warnings.
class Files {
 public:
  Files(const FindAsset& find_asset, Map& map) : find_asset_(find_asset), map_(map) {}

  /// `type` is "map", "tileset" or "template". `user` names the file, if anything does.
  const Element& read(const std::string& asset, std::string_view type, const Element* user);
  /// The one that an element has, with its true size.
  Image image_of(const Element& element);

 private:
  void note(std::string_view bytes);

  const FindAsset& find_asset_;
  Map& map_;
  std::map<std::string, Element> read_;
  std::size_t bytes_ = 0;
};

/// The asset that a path leads to from the element's file. It starts with ".." if it leaves them.
std::string asset_from(const Element& element, std::string_view path);
/// The same for an attribute, but it throws if that leaves the assets.
std::string asset_in(const Element& element, std::string_view key);

}  // namespace holm::tiled
