// What Cargo says of a build.
#pragma once

#include <string>
#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

inline constexpr const char* kCargoReportFlag = "--message-format=json-render-diagnostics";

/// One target of one crate.
struct Artefact {
  fs::path manifest;
  std::vector<fs::path> files;
  fs::path program;  ///< Empty for a library.
  bool was_fresh = false;

  /// Removes its files, so that Cargo makes it anew when it is next needed.
  void discard() const;
};

struct CargoReport {
  /// `output` has Cargo's lines of JSON among the compiler's words.
  CargoReport(const std::string& output, const fs::path& base);

  std::vector<Artefact> artefacts;
  std::string words;  ///< For the user, with paths from `base`.
};

}  // namespace holm::tools
