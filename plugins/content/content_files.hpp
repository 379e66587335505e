// Where the content comes from: the schemas that the game was started with, and its live files.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "libs/content/schemas/schemas.hpp"

/// The records of each collection, as a JSON array.
using Texts = std::map<std::string, std::string, std::less<>>;
/// The history of renames is in Texts and in the store as if it were a collection, so that the
/// records never change without it.
inline constexpr const char* kHistory = "holm.renames";

class ContentFiles {
 public:
  struct ReadResult {
    std::shared_ptr<const Texts> texts;  ///< Null if there is an error.
    std::string report;
  };

  /// `folder` is what tools/content/schema_copy.hpp describes. With none, as while the package is
  /// being built, there is no content.
  explicit ContentFiles(const std::filesystem::path& folder);

  [[nodiscard]] const holm::content::Schemas& schemas() const { return schemas_; }
  /// Changes with the schemas, and with the game's packages. Never empty.
  [[nodiscard]] const std::string& edition() const { return edition_; }

  /// The files as they were when the game's types and scenes were made, without the records.
  [[nodiscard]] const holm::content::Layout& copy() const { return copy_; }

  [[nodiscard]] ReadResult read() const;
  /// All that is under these folders, in any source.
  [[nodiscard]] std::vector<std::filesystem::path> files_under(
      std::initializer_list<const char*> folders) const;

 private:
  [[nodiscard]] std::string changed_schema() const;

  std::string edition_ = "none";
  holm::content::Layout live_;
  holm::content::Layout copy_;
  holm::content::Schemas schemas_;
};

/// Throws std::invalid_argument if it is not JSON.
Json::Value parse(std::string text);
