#include "id_changes.hpp"

#include <algorithm>
#include <span>

#include "content_files.hpp"
#include "libs/content/documents/document.hpp"

namespace content = holm::content;

namespace {

std::string renamed(std::span<const content::PastRename> renames, const std::string& collection,
                    std::string id) {
  for (const content::PastRename& each : renames) {
    if (each.from == id && each.collection == collection) id = each.to;
  }
  return id;
}

content::History history_of(const ContentStore& store) {
  return history_in(store.collections[std::string_view(kHistory)].records);
}

}  // namespace

content::History history_in(std::string_view text) {
  holm::text::Diagnostics ignored;
  return content::read_history(
      content::Document("", std::string(text), content::Document::Format::kJson), ignored);
}

content::NewId changes_since(const content::History& before, const ContentStore& store,
                             RecordIndex& index) {
  const content::History now = history_of(store);
  if (now == before) return {};
  content::History made;
  content::History undone;
  std::ranges::set_difference(now, before, std::back_inserter(made));
  std::ranges::set_difference(before, now, std::back_inserter(undone));
  std::ranges::reverse(undone);
  for (content::PastRename& each : undone) std::swap(each.from, each.to);

  // A rename that has left the history may have been undone, or only deleted from the file. The
  // records tell which.
  return [made, undone, &store, &index](const std::string& collection, const std::string& id) {
    std::string onward = renamed(made, collection, id);
    if (index.find(store, collection, onward) >= 0) return onward;
    std::string back = renamed(made, collection, renamed(undone, collection, id));
    return index.find(store, collection, back) >= 0 ? back : onward;
  };
}

content::NewId changes_of_missing_ids(const ContentStore& store, RecordIndex& index) {
  return [&store, &index](const std::string& collection, const std::string& id) {
    if (index.find(store, collection, id) >= 0) return id;
    const content::History history = history_of(store);
    for (std::size_t first = history.size(); first-- > 0;) {
      if (history[first].from == id && history[first].collection == collection)
        return renamed(std::span(history).subspan(first), collection, id);
    }
    return id;
  };
}
