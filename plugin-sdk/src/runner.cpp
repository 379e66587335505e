#include "runner.hpp"

#include <cstring>
#include <string>

#include "catalogue.hpp"
#include "crash_report.hpp"
#include "holm/v1/plugin.pb.h"
#include "local_heap.hpp"
#include "parallel.hpp"

namespace holm::detail {
namespace {

static_assert(static_cast<int>(Access::kWithout) == v1::ACCESS_WITHOUT &&
              static_cast<int>(Filter::kChanged) == v1::FILTER_CHANGED &&
              static_cast<int>(Trigger::kStart) == v1::TRIGGER_START);

/// New strings and lists have the outbox up to here, and commands and events the rest.
constexpr std::size_t kCommandsOffset = layout::kOutboxSize / 4;

void declare_system(const System& system, std::span<const Type> types, v1::System& message) {
  const auto name_of = [types](std::uint32_t type) { return std::string(types[type].name); };
  message.set_name(system.name);
  message.set_trigger(static_cast<v1::Trigger>(system.trigger));
  message.set_stage(system.options.stage);
  for (const std::string& other : system.options.before) message.add_before(other);
  for (const std::string& other : system.options.after) message.add_after(other);
  for (const SystemAttribute& attribute : system.options.attributes) {
    v1::Attribute& added = *message.add_attributes();
    added.set_name(attribute.name);
    added.set_value(attribute.value);
  }

  for (const BoundQuery& query : system.queries) {
    v1::Query& terms = *message.add_queries();
    for (const ResolvedTerm& term : query.declared_terms()) {
      v1::Term& added = *terms.add_terms();
      added.set_type(name_of(term.type));
      added.set_access(static_cast<v1::Access>(term.access));
      added.set_optional(term.optional);
      added.set_filter(static_cast<v1::Filter>(term.filter));
    }
  }
  for (const System::ResourceUse& resource : system.resources) {
    v1::ResourceAccess& added = *message.add_resources();
    added.set_type(name_of(resource.type));
    added.set_access(static_cast<v1::Access>(resource.access));
  }
  for (const std::uint32_t type : system.receives) message.add_receives(name_of(type));
  for (const System::Sending& sending : system.sends) message.add_sends(name_of(sending.type->id));
  for (const std::uint32_t type : system.removals) message.add_removals(name_of(type));
  message.set_commands(system.commands);
}

template <class T>
const T* at(const std::byte* segment, std::uint64_t offset = 0) {
  return reinterpret_cast<const T*>(segment + offset);
}

}  // namespace

void Runner::declare(v1::Declare& message) {
  declared_ = true;
  for (const System& system : systems_) {
    declare_system(system, catalogue_->types(), *message.add_systems());
  }
}

void Runner::run(const v1::Run& run, v1::Done& done) {
  System& system = systems_.at(run.system());
  note_run(system.full_name.c_str(), run.tick());
  begin(run);

  int index = 0;
  for (BoundQuery& query : system.queries) bind_query(query, run.queries(index++));
  arguments_.clear();
  for (std::size_t parameter = 0; parameter < system.places.size(); ++parameter) {
    arguments_.push_back(bind(system, parameter, run));
  }

  system.body.run(system.function.get(), arguments_.data());

  record_events(system);
  const std::size_t size = commands_.recorder_.finish();
  done.set_id(run.id());
  done.set_commands_offset(size == 0 ? 0 : kCommandsOffset);
  done.set_commands_size(size);
  note_idle();
}

void Runner::begin(const v1::Run& run) {
  for (const v1::Segment& segment : run.segments()) {
    segments_.update(segment.id(), segment.path(), segment.size(), segment.writable());
  }
  const std::span outbox(segments_.base(v1::SEGMENT_OUTBOX), layout::kOutboxSize);
  begin_local_heap(outbox.first(kCommandsOffset), segments_.base(v1::SEGMENT_HEAP));

  context_.dt_ = run.dt();
  context_.tick_ = run.tick();
  context_.rng_ = Random(run.random());
  context_.slots_ = {at<layout::Slot>(segments_.base(v1::SEGMENT_SLOTS)), run.slots()};

  commands_.recorder_.begin(outbox.subspan(kCommandsOffset));
  commands_.spawned_ = 0;
  commands_.offer_ = {
      .free = {at<layout::EntityId>(segments_.base(v1::SEGMENT_FREE)), run.spawning().free()},
      .slots = run.slots(),
      .lane = run.spawning().lane(),
      .lanes = run.spawning().lanes()};

  clear_watches();
  watch_in_parallel(std::as_bytes(std::span(&context_.rng_, 1)), "ctx.rng()");
}

void Runner::bind_query(BoundQuery& query, const v1::Matches& matches) {
  bases_.clear();
  for (const ResolvedTerm& term : query.terms()) {
    bases_.push_back(segments_.base(v1::SEGMENT_FIRST_TYPE + term.type));
  }
  const std::byte* entities = segments_.base(v1::SEGMENT_ENTITIES);
  const std::byte* inbox = segments_.base(v1::SEGMENT_INBOX);

  query.begin(matches.chunks_size());
  for (const v1::Chunk& chunk : matches.chunks()) {
    query.add_chunk(chunk.id(), chunk.rows(), at<Entity>(entities, chunk.entities()),
                    chunk.has_mask() ? at<std::uint64_t>(inbox, chunk.mask()) : nullptr, bases_,
                    {chunk.columns().data(), static_cast<std::size_t>(chunk.columns_size())});
  }
  query.end(context_.slots_);
}

Argument Runner::bind(System& system, std::size_t parameter, const v1::Run& run) {
  const std::size_t place = system.places[parameter];
  switch (system.body.parameters[parameter].kind) {
    case ParameterKind::kContext:
      return {&context_};
    case ParameterKind::kCommands:
      return {&commands_};
    case ParameterKind::kQuery:
      return {&system.queries[place].matches()};
    case ParameterKind::kUntypedQuery:
      return {&system.untyped[place]};
    case ParameterKind::kUntypedQueries:
      return {system.untyped.data(), system.untyped.size()};
    case ParameterKind::kResource: {
      const Argument value = bind_view(run.resources(static_cast<int>(place)));
      if (system.resources[place].access == Access::kWrite) {
        const Type& type = catalogue_->types()[system.resources[place].type];
        watch_in_parallel({static_cast<std::byte*>(value.data), type.shape->size}, type.name);
      }
      return value;
    }
    case ParameterKind::kReader:
      return bind_view(run.receives(static_cast<int>(place)));
    case ParameterKind::kWriter:
      return {&system.sends[place].buffer};
    case ParameterKind::kRemoved:
      return bind_view(run.removals(static_cast<int>(place)));
  }
  return {};
}

Argument Runner::bind_view(const v1::View& view) const {
  // A type with no fields may have no segment, but C++ wants an address for each of its values.
  std::byte* segment = segments_.base(view.segment());
  return {segment == nullptr ? segments_.base(v1::SEGMENT_OUTBOX) : segment + view.offset(),
          view.rows()};
}

void Runner::record_events(System& system) {
  for (System::Sending& sending : system.sends) {
    EventBuffer& buffer = sending.buffer;
    if (buffer.count == 0) continue;
    commands_.recorder_.add_record(sending.signature, buffer.count);
    if (const std::size_t size = buffer.count * sending.type->shape->size; size > 0) {
      std::memcpy(commands_.recorder_.column(0), buffer.bytes.data(), size);
    }
    buffer.count = 0;
  }
}

}  // namespace holm::detail
