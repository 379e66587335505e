#include "secret.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "libs/text/encoding.hpp"

namespace {

namespace fs = std::filesystem;

using Bits = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string in_hex(const Bits& bits) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bits.data()), bits.size()});
}

fs::path secret_file() {
  const auto path_in = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  const fs::path inner = "holm/client.secret";
  if (const fs::path data = path_in("XDG_DATA_HOME"); data.is_absolute()) return data / inner;
  if (const fs::path home = path_in("HOME"); home.is_absolute())
    return home / ".local/share" / inner;
  throw std::runtime_error(
      "there is no place for the secret that your characters belong to; set XDG_DATA_HOME or HOME");
}

// It may have been copied from another machine by way of an editor.
std::string secret_in(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return std::string(absl::StripAsciiWhitespace(holm::text::without_byte_order_mark(line)));
}

}  // namespace

std::string load_or_create_secret() {
  const fs::path path = secret_file();
  if (std::string secret = secret_in(path); !secret.empty()) return secret;

  const auto require = [&](bool holds) {
    if (holds) return;
    const std::string reason = std::generic_category().message(errno);
    throw std::runtime_error("cannot keep your characters' secret in " + path.string() + ": " +
                             reason + "; make it writable, or set XDG_DATA_HOME");
  };
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  require(file >= 0);
  const absl::Cleanup close = [file] { ::close(file); };
  // Two first runs at once must end with the same secret.
  require(::flock(file, LOCK_EX) == 0);
  if (std::string secret = secret_in(path); !secret.empty()) return secret;

  Bits bits{};
  require(RAND_bytes(bits.data(), bits.size()) == 1);
  const std::string line = in_hex(bits) + '\n';
  require(::write(file, line.data(), line.size()) == std::ssize(line) && ::fsync(file) == 0);
  return in_hex(bits);
}

std::string hash_secret(const std::string& secret) {
  if (secret.empty()) return "";
  Bits hash{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), hash.data());
  return in_hex(hash);
}
