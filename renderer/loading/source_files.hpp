// The files that something was made from, and what went wrong with them.
#pragma once

#include <algorithm>
#include <assets/file.hpp>
#include <assets/hint.hpp>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

class Sources {
 public:
  /// Calls read(path), and returns its result. If that throws, it says so and gives stand_in().
  template <class Read, class StandIn>
  auto load(const char* kind, const std::string& name, Read read, StandIn stand_in) {
    files_ = {assets::File(name)};
    try {
      auto result = read(files_[0].path());
      complaint_.clear();
      return result;
    } catch (const std::exception& error) {
      if (std::exchange(complaint_, error.what()) != error.what()) {
        std::printf("the %s \"%s\" cannot be used: %s; a placeholder stands in%s\n", kind,
                    name.c_str(), error.what(),
                    files_[0].exists() ? "" : assets::hint(name).c_str());
      }
      return stand_in();
    }
  }

  void add(const std::string& name) { files_.emplace_back(name); }

  [[nodiscard]] bool is_broken() const { return !complaint_.empty(); }
  [[nodiscard]] bool have_changed() const {
    return std::ranges::any_of(files_, &assets::File::has_changed);
  }

 private:
  std::vector<assets::File> files_;
  std::string complaint_;
};
