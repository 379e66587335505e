#include "tests/harness/temporary_folder.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace holm::harness {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "holm-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool TemporaryFolder::has(const std::string& name) const { return fs::exists(path_ / name); }

std::string TemporaryFolder::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path_ / name).rdbuf();
  return std::move(text).str();
}

void TemporaryFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream file(path_ / name);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << text << std::flush;
}

void TemporaryFolder::remove(const std::string& name) const { fs::remove(path_ / name); }

}  // namespace holm::harness
