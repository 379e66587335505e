#include "tools/building/rust/rust_report.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "tools/game/text/json_file.hpp"

namespace holm::tools {

// Cargo names a program by a hard link, and goes by the original in deps/.
void Artefact::discard() const {
  std::error_code ignored;
  std::vector<fs::path> paths = files;
  if (!program.empty()) {
    for (const fs::path& other : fs::directory_iterator(program.parent_path() / "deps", ignored)) {
      if (!other.has_extension() && fs::equivalent(other, program, ignored)) paths.push_back(other);
    }
  }
  for (const fs::path& file : paths) fs::remove(file, ignored);
}

CargoReport::CargoReport(const std::string& output, const fs::path& base) {
  for (const absl::string_view line : absl::StrSplit(output, '\n')) {
    if (!absl::StartsWith(line, R"({"reason":)")) {
      absl::StrAppend(&words, line, "\n");
      continue;
    }
    ErrorList ignored;
    const std::optional<JsonFile> file = JsonFile::parse({.text = std::string(line)}, ignored);
    if (!file || file->root()["reason"] != "compiler-artifact") continue;
    const Json::Value& message = file->root();
    Artefact artefact{.manifest = message["manifest_path"].asString(),
                      .program = message["executable"].asString(),
                      .was_fresh = message["fresh"].asBool()};
    for (const Json::Value& name : message["filenames"])
      artefact.files.emplace_back(name.asString());
    artefacts.push_back(std::move(artefact));
  }
  words.erase(words.find_last_not_of('\n') + 1);  // npos + 1 is 0.
  absl::StrReplaceAll({{base.string() + "/", ""}}, &words);
}

}  // namespace holm::tools
