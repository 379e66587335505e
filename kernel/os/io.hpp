// Reading and writing descriptors.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "kernel/os/descriptor.hpp"

namespace holm::os {

enum class StandardStream { kOutput = STDOUT_FILENO, kErrors = STDERR_FILENO };

struct Pipe {
  enum class Mode { kBlocking, kNonBlocking };
  explicit Pipe(Mode mode = Mode::kBlocking);

  Descriptor read;
  Descriptor write;
};

/// One read. Zero at the end, and nothing if it would have to wait or fails.
std::optional<std::size_t> read_some(const Descriptor& file, std::span<char> room);
/// One write. Returns how many bytes were taken.
std::size_t write_some(const Descriptor& file, std::string_view bytes);
/// Gives up on an error: a closed terminal is no reason to end a game.
void write_all(StandardStream stream, std::string_view text);

/// What another process opens to get the same file.
std::string shared_path(const Descriptor& file);

/// "cannot write PATH: No space left on device", from errno.
absl::Status file_error(const char* verb, const std::string& path);

}  // namespace holm::os
