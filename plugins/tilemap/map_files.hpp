// The maps that this process has read, which it reads again when one of their files changes.
#pragma once

#include <assets/file.hpp>
#include <chrono>
#include <map>

#include "types.hpp"

class MapFiles {
 public:
  /// Null if it is missing or damaged, which is reported once. It lasts until refresh().
  const tiled::Map* get(const std::string& name);
  /// Forgets those that have changed, or that nothing has asked for since the last time.
  void refresh();

 private:
  struct Entry {
    std::optional<tiled::Map> map;
    std::map<std::string, assets::File> files;
    bool is_used = true;
  };

  std::map<std::string, Entry> entries_;
  std::chrono::steady_clock::time_point refreshed_;
};
