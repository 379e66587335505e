#pragma once

#include <filesystem>
#include <string>

namespace holm::harness {

/// A new, empty folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::string path() const { return path_; }
  [[nodiscard]] std::string path(const std::string& name) const { return path_ / name; }

  [[nodiscard]] bool has(const std::string& name) const;
  /// Empty if there is no such file.
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& text = {}) const;
  void remove(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace holm::harness
