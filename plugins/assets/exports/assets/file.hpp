// The files under assets/. The game's own hide its packages', and a package's its dependencies'.
// A name that begins with "user:" is of a file in the user's folder.
#pragma once

#include <filesystem>
#include <fstream>
#include <holm/polling/file_stamp.hpp>
#include <holm/user_path.hpp>
#include <optional>
#include <stdexcept>
#include <string>

namespace assets {

/// What a name leads to at one moment. Two are equal unless the file has changed in between.
class File {
 public:
  explicit File(std::string name) : name_(std::move(name)) {
    if (holm::is_user_path(name_)) {
      look_in_user_folder();
      return;
    }
    if (look_in("assets")) return;
    std::ifstream folders("build/asset-folders");
    for (std::string folder; std::getline(folders, folder);) {
      if (look_in(folder)) return;
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool exists() const { return !path_.empty(); }
  [[nodiscard]] bool has_changed() const { return File(name_) != *this; }

  /// Throws std::runtime_error if there is no such file.
  [[nodiscard]] const std::filesystem::path& path() const {
    if (!path_.empty()) return path_;
    throw std::runtime_error("there is no such file under assets/");
  }

  bool operator==(const File&) const = default;

 private:
  bool look_at(const std::filesystem::path& path) {
    stamp_ = holm::polling::FileStamp::of(path);
    if (stamp_) path_ = path;
    return stamp_.has_value();
  }

  bool look_in(const std::filesystem::path& folder) { return look_at(folder / name_); }

  bool look_in_user_folder() try {
    return look_at(holm::resolve_user_path(name_));
  } catch (const std::runtime_error&) {
    return false;
  }

  std::string name_;
  std::filesystem::path path_;
  std::optional<holm::polling::FileStamp> stamp_;
};

}  // namespace assets
