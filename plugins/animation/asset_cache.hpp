#pragma once

#include <algorithm>
#include <assets/hint.hpp>
#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "libs/text/wording.hpp"
#include "report_once.hpp"

/// Reads each asset once, and again when it changes. T(file, dependencies) reads one or throws, and
/// lists the other files of its folder that it needs.
template <class T>
class AssetCache {
 public:
  /// Null, with a message, if it is missing or broken. It is good until refresh().
  const T* find(std::string_view name) {
    auto found = entries_.find(name);
    if (found == entries_.end()) found = entries_.emplace(name, read(std::string(name))).first;
    return found->second.asset ? &*found->second.asset : nullptr;
  }

  /// Forgets those that have changed. It looks at most twice in a second.
  void refresh() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return;
    next_look_ = now + std::chrono::milliseconds(500);
    std::erase_if(entries_, [](const auto& entry) {
      return std::ranges::any_of(entry.second.files, &assets::File::has_changed);
    });
  }

 private:
  struct Entry {
    std::vector<assets::File> files;
    std::optional<T> asset;
  };

  static Entry read(const std::string& name) {
    const assets::File file(name);
    Entry entry{{file}};
    std::vector<std::string> dependencies;
    try {
      entry.asset.emplace(file, dependencies);
    } catch (const std::runtime_error& error) {
      report_once("cannot animate " + holm::text::quote(name) + ": " + error.what() +
                  (file.exists() ? "" : assets::hint(name)));
    }
    for (const std::string& other : dependencies)
      entry.files.emplace_back(std::filesystem::path(name).parent_path() / other);
    return entry;
  }

  std::map<std::string, Entry, std::less<>> entries_;
  std::chrono::steady_clock::time_point next_look_;
};
