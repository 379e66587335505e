// The files that something was made from, and what went wrong with them.
#pragma once

#include <algorithm>
#include <assets/file.hpp>
#include <assets/hint.hpp>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

class SourceFiles {
 public:
  /// Calls read(path), and returns its result. If that throws, it says so and gives fallback().
  template <class Read, class Fallback>
  auto load(const char* kind, const std::string& name, Read read, Fallback fallback,
            const char* outcome = "a placeholder stands in")
      -> std::invoke_result_t<Read, std::filesystem::path> {
    files_ = {assets::File(name)};
    try {
      auto result = read(files_[0].path());
      error_.clear();
      return result;
    } catch (const std::exception& error) {
      if (std::exchange(error_, error.what()) != error.what()) {
        std::printf("the %s \"%s\" cannot be used: %s; %s%s\n", kind, name.c_str(), error.what(),
                    outcome, files_[0].exists() ? "" : assets::hint(name).c_str());
      }
      return fallback();
    }
  }

  void add(const std::string& name) { files_.emplace_back(name); }

  [[nodiscard]] bool is_broken() const { return !error_.empty(); }
  [[nodiscard]] bool have_changed() const {
    return std::ranges::any_of(files_, &assets::File::has_changed);
  }

 private:
  std::vector<assets::File> files_;
  std::string error_;
};
