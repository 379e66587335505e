#include "delta_encoder.hpp"

#include <unordered_set>

#include "protocol/codec.hpp"

namespace {

using Mirrored = std::unordered_map<std::uint64_t, Told>;
using Batches = std::map<Audience, wire::Batch>;

void add_value(wire::Batch& batch, std::uint64_t id, const std::string& bytes) {
  batch.add_set(id);
  batch.add_values(bytes);
}

void note_removals(const News& news, Mirrored& mirrored, Batches& batches) {
  std::vector<std::uint64_t> gone = news.removed;
  if (news.is_whole) {
    for (const auto& entry : mirrored) gone.push_back(entry.first);
  }
  if (gone.empty()) return;
  std::unordered_set<std::uint64_t> present;
  for (const auto& entry : news.values) present.insert(entry.first);
  for (const std::uint64_t id : gone) {
    const auto found = mirrored.find(id);
    if (found == mirrored.end() || present.contains(id)) continue;
    batches[found->second.audience].add_removed(id);
    mirrored.erase(found);
  }
}

void note_value(std::uint64_t id, Told now, Mirrored& mirrored, Batches& batches) {
  Told& before = mirrored.try_emplace(id, Told{kNobody, ""}).first->second;
  if (before.audience != now.audience) {
    // The part for everyone comes first, so a former owner's removal would undo it.
    if (now.audience != kEveryone) batches[before.audience].add_removed(id);
    add_value(batches[now.audience], id, now.bytes);
  } else if (before.bytes.size() != now.bytes.size()) {
    add_value(batches[now.audience], id, now.bytes);
  } else if (before.bytes != now.bytes) {
    wire::Batch& batch = batches[now.audience];
    batch.add_patched(id);
    batch.add_patches(make_patch(before.bytes, now.bytes));
  }
  before = std::move(now);
}

void append(wire::Batch batch, std::size_t type, std::string& out) {
  batch.set_type(type);
  wire::Changes changes;
  *changes.add_batches() = std::move(batch);
  changes.AppendToString(&out);
}

}  // namespace

Parts Mirror::advance(std::vector<News> news) {
  types_.resize(news.size());
  Parts parts;
  for (std::size_t type = 0; type < news.size(); ++type) {
    Batches batches;
    note_removals(news[type], types_[type], batches);
    for (auto& [id, now] : news[type].values) note_value(id, std::move(now), types_[type], batches);
    for (Told& event : news[type].events)
      batches[event.audience].add_events(std::move(event.bytes));
    batches.erase(kNobody);
    for (auto& [audience, batch] : batches) append(std::move(batch), type, parts[audience]);
  }
  return parts;
}

std::string Mirror::snapshot_for(holm::Entity character) const {
  std::string snapshot;
  for (std::size_t type = 0; type < types_.size(); ++type) {
    wire::Batch batch;
    for (const auto& [id, told] : types_[type]) {
      if (told.audience == kEveryone || told.audience == character)
        add_value(batch, id, told.bytes);
    }
    if (batch.set_size() > 0) append(std::move(batch), type, snapshot);
  }
  return snapshot;
}
