#include "tools/game/text/text_file.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {

std::optional<TextFile> TextFile::decode(std::string name, std::string bytes, ErrorList& errors) {
  bytes = text::without_byte_order_mark(std::move(bytes));
  if (bytes.find('\r') != std::string::npos) {
    bytes = absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
  }
  TextFile file{std::move(name), std::move(bytes)};
  if (const std::optional<Diagnostic> error = text::check_encoding(file.text)) {
    errors.add(file.place(error->place.offset), error->message());
    return std::nullopt;
  }
  return file;
}

std::optional<TextFile> TextFile::read(const fs::path& path, const fs::path& game_folder,
                                       std::size_t limit, ErrorList& errors) {
  const Place start{shorten(path, game_folder)};
  std::optional<std::string> bytes = read_file(path, limit);
  if (!bytes) {
    errors.add(start, os_error("cannot read the file").what());
    return std::nullopt;
  }
  if (bytes->size() > limit) {
    const std::size_t kib = limit >> 10U;
    errors.add(start, absl::StrCat("the file is too large; the limit is ",
                                   kib < 1024 ? kib : kib >> 10U, kib < 1024 ? " KiB" : " MiB"));
    return std::nullopt;
  }
  return decode(start.file, std::move(*bytes), errors);
}

Place TextFile::place(std::size_t offset) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  const auto lines = static_cast<std::size_t>(std::ranges::count(before, '\n'));
  return origins.empty() ? Place{name, lines + 1} : origins[std::min(lines, origins.size() - 1)];
}

}  // namespace holm::tools
