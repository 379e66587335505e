#pragma once

#include <map>
#include <memory>

#include "libs/content/documents/document.hpp"

namespace holm::content {

/// Reads each of a game's files once.
class DocumentCache {
 public:
  static constexpr std::size_t kLargestFile = std::size_t{512} << 20U;

  /// `drafts` stand in for the files at those canonical paths.
  explicit DocumentCache(const Layout& layout, std::map<fs::path, std::string> drafts = {})
      : layout_(layout), drafts_(std::move(drafts)) {}

  [[nodiscard]] const Layout& layout() const { return layout_; }

  const Document& read(const fs::path& path, const Source& source,
                       Document::Format format = Document::Format::kJson);
  /// A file's bytes, if they can be had.
  [[nodiscard]] std::optional<std::string> bytes_of(const fs::path& path) const;

  [[nodiscard]] std::vector<std::shared_ptr<const Document>> documents() const;

 private:
  const Layout& layout_;
  std::map<fs::path, std::string> drafts_;
  std::map<std::pair<std::string, Document::Format>, std::shared_ptr<const Document>> read_;
};

}  // namespace holm::content
