#include "libs/content/rename/history.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

// The largest whole number that every reader of JSON keeps exact.
constexpr std::int64_t kLatestTime = std::int64_t{1} << 53U;

std::optional<PastRename> rename_in(const Json::Value& entry) {
  if (!entry.isObject() || entry.size() != 4 || !entry["time"].isInt64()) return std::nullopt;
  if (entry["time"].asInt64() > kLatestTime) return std::nullopt;
  for (const char* key : {"collection", "from", "to"}) {
    if (!entry[key].isString() || entry[key].asString().empty()) return std::nullopt;
  }
  return PastRename{entry["time"].asInt64(), entry["collection"].asString(),
                    entry["from"].asString(), entry["to"].asString()};
}

History in_order(History history) {
  std::ranges::sort(history);
  history.erase(std::ranges::unique(history).begin(), history.end());
  return history;
}

}  // namespace

fs::path history_file(const Source& source) { return source.folder / "data/holm.renames"; }

History read_history(const Document& document, Diagnostics& diagnostics) {
  if (!document.root().isArray()) {
    diagnostics.add(document.error.value_or(Diagnostic{document.place(document.root()), "schema",
                                                       "the file is not a list",
                                                       "write its renames between [ and ]"}));
    return {};
  }
  History history;
  for (const Json::Value& entry : document.root()) {
    if (std::optional<PastRename> rename = rename_in(entry)) {
      history.push_back(*std::move(rename));
    } else {
      diagnostics.add(
          document.place(entry), "schema",
          R"(this is not a rename; give it just a whole number as "time", and texts as )"
          R"("collection", "from" and "to")");
    }
  }
  return in_order(std::move(history));
}

History read_history(DocumentCache& cache, Diagnostics& diagnostics) {
  History all;
  for (const Source& source : cache.layout().sources) {
    const fs::path file = history_file(source);
    if (std::error_code ignored; !fs::exists(file, ignored)) continue;
    std::ranges::move(read_history(cache.read(file, source), diagnostics), std::back_inserter(all));
  }
  return in_order(std::move(all));
}

std::string history_text(const History& history) {
  std::string text = "// Written by `holm rename`. Commit it, since older saves need it.\n[";
  for (const PastRename& each : history) {
    absl::StrAppend(&text, &each == history.data() ? "\n" : ",\n", "  { \"time\": ", each.time,
                    ", \"collection\": ", json_string(each.collection),
                    ", \"from\": ", json_string(each.from), ", \"to\": ", json_string(each.to),
                    " }");
  }
  return text + "\n]\n";
}

}  // namespace holm::content
