#include "delta_encoder.hpp"

#include <unordered_set>

#include "protocol/codec.hpp"

namespace {

using Baseline = std::unordered_map<std::uint64_t, EncodedValue>;
using Batches = std::map<Audience, wire::Batch>;

void add_value(wire::Batch& batch, std::uint64_t id, const std::string& bytes) {
  batch.add_set(id);
  batch.add_values(bytes);
}

void add_removals(const TypeChanges& changes, Baseline& baseline, Batches& batches) {
  std::vector<std::uint64_t> gone = changes.removed;
  if (changes.is_full) {
    for (const auto& entry : baseline) gone.push_back(entry.first);
  }
  if (gone.empty()) return;
  std::unordered_set<std::uint64_t> present;
  for (const auto& entry : changes.values) present.insert(entry.first);
  for (const std::uint64_t id : gone) {
    const auto found = baseline.find(id);
    if (found == baseline.end() || present.contains(id)) continue;
    batches[found->second.audience].add_removed(id);
    baseline.erase(found);
  }
}

void add_difference(std::uint64_t id, EncodedValue now, Baseline& baseline, Batches& batches) {
  EncodedValue& before = baseline.try_emplace(id, EncodedValue{kNobody, ""}).first->second;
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

Deltas DeltaEncoder::advance(std::vector<TypeChanges> changes) {
  types_.resize(changes.size());
  Deltas deltas;
  for (std::size_t type = 0; type < changes.size(); ++type) {
    Batches batches;
    add_removals(changes[type], types_[type], batches);
    for (auto& [id, now] : changes[type].values)
      add_difference(id, std::move(now), types_[type], batches);
    for (EncodedValue& event : changes[type].events)
      batches[event.audience].add_events(std::move(event.bytes));
    batches.erase(kNobody);
    for (auto& [audience, batch] : batches) append(std::move(batch), type, deltas[audience]);
  }
  return deltas;
}

std::string DeltaEncoder::snapshot_for(holm::Entity character) const {
  std::string snapshot;
  for (std::size_t type = 0; type < types_.size(); ++type) {
    wire::Batch batch;
    for (const auto& [id, value] : types_[type]) {
      if (value.audience == kEveryone || value.audience == character)
        add_value(batch, id, value.bytes);
    }
    if (batch.set_size() > 0) append(std::move(batch), type, snapshot);
  }
  return snapshot;
}
