#include "content_files.hpp"

#include <algorithm>
#include <stdexcept>

#include "libs/content/content.hpp"
#include "libs/content/documents/document.hpp"
#include "libs/text/json_reader.hpp"

namespace content = holm::content;
namespace fs = std::filesystem;

Json::Value parse(std::string text) {
  Json::Value root;
  if (const auto error = holm::text::parse_json(text, root))
    throw std::invalid_argument(error->message());
  return root;
}

ContentFiles::ContentFiles(const fs::path& folder) {
  if (folder.empty()) return;
  edition_ = folder.filename();
  const std::optional<std::string> text = content::read_bytes(folder / "layout.json");
  if (!text) throw std::runtime_error(folder.string() + " has gone; start the game again");
  const Json::Value root = parse(*text);
  live_.game = root["game"].asString();
  live_.world = root["world"].asString();
  copy_.game = folder;
  for (const Json::Value& entry : root["sources"]) {
    content::Source source{.package = entry["package"].asString(),
                           .folder = entry["folder"].asString(),
                           .is_editable = entry["is_editable"].asBool(),
                           .lacks_optional = entry["lacks_optional"].asBool()};
    for (const Json::Value& need : entry["needs"]) source.needs.insert(need.asString());
    live_.sources.push_back(source);
    source.folder = folder / std::to_string(copy_.sources.size());
    copy_.sources.push_back(source);
  }
  holm::text::Diagnostics diagnostics;
  schemas_ = content::read_schemas(copy_, diagnostics);
}

std::string ContentFiles::changed_schema() const {
  for (std::size_t i = 0; i < live_.sources.size(); ++i) {
    const fs::path live = live_.sources[i].folder / "schemas";
    const fs::path copy = copy_.sources[i].folder / "schemas";
    for (const fs::path& folder : {live, copy}) {
      for (const fs::path& file : content::files_under(folder, ".json")) {
        const fs::path name = file.lexically_relative(folder);
        if (content::read_bytes(live / name) != content::read_bytes(copy / name)) {
          return live_.shown(live / name);
        }
      }
    }
  }
  return "";
}

ContentFiles::ReadResult ContentFiles::read() const {
  if (const std::string file = changed_schema(); !file.empty()) {
    return {.report = file +
                      " has changed, and plugins must be built for that; `holm watch` does it, "
                      "as does a new run"};
  }
  Texts texts;
  if (!live_.sources.empty()) {
    const content::Content found = content::load(live_);
    if (found.diagnostics.error_count() > 0) return {.report = found.diagnostics.report()};
    texts[kHistory] = content::history_text(found.history);
    for (const auto& [name, records] : found.records) {
      std::string& text = texts[name] = "[";
      for (const content::Record& record : records.all) {
        text.append(text.size() > 1 ? "," : "").append(content::canonical_text(record.value));
      }
      text += ']';
    }
  }
  return {.texts = std::make_shared<const Texts>(std::move(texts))};
}

std::vector<fs::path> ContentFiles::files_under(std::initializer_list<const char*> folders) const {
  std::vector<fs::path> files;
  for (const content::Source& source : live_.sources) {
    for (const char* folder : folders) {
      std::ranges::move(content::files_under(source.folder / folder), std::back_inserter(files));
    }
  }
  return files;
}
