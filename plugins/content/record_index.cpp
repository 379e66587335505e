#include "record_index.hpp"

#include <vector>

#include "libs/text/wording.hpp"

std::int32_t RecordIndex::find(const ContentStore& store, const std::string& collection,
                               const std::string& id) {
  const StoredCollection* stored = store.collections.find(collection);
  if (stored == nullptr) return -1;
  Positions& positions = collections_[collection];
  if (positions.ids_hash != stored->ids_hash) {
    positions = {.ids_hash = stored->ids_hash};
    std::int32_t position = 0;
    for (const holm::String& each : stored->ids) positions.by_id.emplace(each.str(), position++);
  }
  const auto found = positions.by_id.find(id);
  return found == positions.by_id.end() ? -1 : found->second;
}

std::string RecordIndex::missing_id_error(const ContentStore& store, const std::string& collection,
                                          const std::string& id) {
  if (find(store, collection, id) >= 0) return "";
  std::vector<std::string> known;
  for (const holm::String& each : store.collections[collection].ids) known.push_back(each.str());
  return collection + " has no " + holm::text::quote(id) + "; " +
         holm::text::suggest(id, known, "add it to data/" + collection + ".json");
}
