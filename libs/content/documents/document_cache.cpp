#include "libs/content/documents/document_cache.hpp"

#include <absl/strings/str_cat.h>

#include <cerrno>

namespace holm::content {

std::optional<std::string> DocumentCache::bytes_of(const fs::path& path) const {
  std::error_code error;
  if (!drafts_.empty()) {
    const auto draft = drafts_.find(fs::canonical(path, error));
    if (draft != drafts_.end()) return draft->second;
  }
  if (fs::file_size(path, error) <= kLargestFile) return read_bytes(path);
  errno = error ? error.value() : EFBIG;
  return std::nullopt;
}

const Document& DocumentCache::read(const fs::path& path, const Source& source,
                                    Document::Format format) {
  std::shared_ptr<const Document>& slot = read_[{path, format}];
  if (slot) return *slot;
  std::optional<std::string> bytes = bytes_of(path);
  const int error = bytes ? 0 : errno;
  const auto document =
      std::make_shared<Document>(layout_.shown(path), std::move(bytes).value_or(""), format);
  document->path = path;
  document->source = source;
  if (error != 0) {
    document->error = {document->place(std::size_t{0}), "syntax",
                       "cannot read the file: " + std::generic_category().message(error),
                       error == EFBIG ? absl::StrCat("the limit is ", kLargestFile >> 20U, " MiB")
                                      : "make it readable, or remove it"};
  }
  slot = document;
  return *slot;
}

std::vector<std::shared_ptr<const Document>> DocumentCache::documents() const {
  std::vector<std::shared_ptr<const Document>> all;
  all.reserve(read_.size());
  for (const auto& [key, document] : read_) all.push_back(document);
  return all;
}

}  // namespace holm::content
