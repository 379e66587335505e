#include "kernel/debug/capture.hpp"

#include <map>

namespace holm::kernel {
namespace {

using Extents = google::protobuf::RepeatedPtrField<v1::Capsule::Extent>;

// Gathers ranges of segments, each once.
class Collector {
 public:
  explicit Collector(const ecs::World& world) : world_(world) {}

  void add(std::uint32_t segment, std::uint64_t offset, ecs::Bytes bytes) {
    if (!bytes.empty()) ranges_.emplace(std::pair(segment, offset), bytes);
  }

  void add_strings(std::optional<ecs::TypeId> type, ecs::Bytes values) {
    if (!type) return;
    world_.heap().visit(world_.registry().layout(*type), values, [&](ecs::Handle handle) {
      add(v1::SEGMENT_HEAP, layout::offset_of(handle), world_.heap().read(handle));
    });
  }

  void add_column(ecs::TypeId type, std::uint64_t offset, std::uint64_t rows, Moment moment) {
    const ecs::ColumnStore* const store = world_.storage().stores[type].get();
    if (store == nullptr) return;
    const ecs::Bytes values(
        moment == Moment::kBeforeRun ? store->live(offset) : store->committed(offset),
        rows * store->value_size());
    add(v1::SEGMENT_FIRST_TYPE + type, offset, values);
    add_strings(type, values);
  }

  void write_to(Extents& extents) const {
    constexpr std::uint64_t kLongestGap = 64;
    v1::Capsule::Extent* last = nullptr;
    for (const auto& [place, bytes] : ranges_) {
      const auto [segment, offset] = place;
      if (last == nullptr || last->segment() != segment ||
          offset > last->offset() + last->data().size() + kLongestGap) {
        last = extents.Add();
        last->set_segment(segment);
        last->set_offset(offset);
      }
      last->mutable_data()->resize(offset - last->offset());
      last->mutable_data()->append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
  }

 private:
  const ecs::World& world_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, ecs::Bytes> ranges_;
};

}  // namespace

v1::Capsule::Call capture_call(const v1::Run& run, const BoundSystem& system, ecs::Range inbox,
                               const ecs::World& world, Moment moment) {
  const ecs::System& declared = system.declaration();
  const PluginSlot& slot = system.slot();
  Collector collector(world);
  if (!declared.queries.empty())
    collector.add(v1::SEGMENT_SLOTS, 0, std::as_bytes(world.index().slots()));
  if (declared.commands) collector.add(v1::SEGMENT_FREE, 0, std::as_bytes(world.index().free()));

  for (int q = 0; q < run.queries_size(); ++q) {
    for (const v1::Chunk& chunk : run.queries(q).chunks()) {
      collector.add(
          v1::SEGMENT_ENTITIES, chunk.entities(),
          {world.storage().entities.live(chunk.entities()), chunk.rows() * sizeof(ecs::EntityId)});
      for (int i = 0; i < chunk.columns_size(); ++i) {
        const ecs::Term& term = declared.queries[q][i];
        if (term.has_column() && chunk.columns(i) >= 0)
          collector.add_column(term.type, chunk.columns(i), chunk.rows(), moment);
      }
    }
  }
  for (int i = 0; i < run.resources_size(); ++i)
    collector.add_column(declared.resources[i].type, run.resources(i).offset(), 1, moment);

  collector.add(v1::SEGMENT_INBOX, inbox.offset, {slot.inbox.data() + inbox.offset, inbox.size});
  const auto add_strings = [&](std::optional<ecs::TypeId> type, const v1::View& view) {
    if (!type) return;
    collector.add_strings(type, {slot.inbox.data() + view.offset(),
                                 view.rows() * world.registry().layout(*type).size});
  };
  for (int i = 0; i < run.receives_size(); ++i) add_strings(declared.receives[i], run.receives(i));
  add_strings(declared.argument, run.arguments());
  add_strings(declared.answer, run.migrated());

  v1::Capsule::Call call;
  *call.mutable_run() = run;
  call.mutable_run()->clear_segments();
  slot.plugin->grants.list(*call.mutable_run()->mutable_segments());
  collector.write_to(*call.mutable_extents());
  return call;
}

v1::Capsule::Reply capture_reply(const v1::Answer& answer, ecs::Bytes values,
                                 std::optional<ecs::TypeId> type, const ecs::World& world) {
  Collector collector(world);
  collector.add(v1::SEGMENT_INBOX, answer.answers().offset(), values);
  collector.add_strings(type, values);
  v1::Capsule::Reply reply;
  *reply.mutable_answer() = answer;
  for (v1::Segment& segment : *reply.mutable_answer()->mutable_segments()) segment.clear_path();
  collector.write_to(*reply.mutable_extents());
  return reply;
}

}  // namespace holm::kernel
