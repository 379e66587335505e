#include "process/run.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

#include "data/heap.hpp"
#include "holm/v1/plugin.pb.h"
#include "process/catalogue.hpp"
#include "process/crash.hpp"
#include "process/failure.hpp"
#include "process/posts.hpp"
#include "process/runner.hpp"
#include "world/parallel.hpp"

namespace holm::detail {
namespace {

template <class T>
const T* at(const std::byte* segment, std::uint64_t offset = 0) {
  return reinterpret_cast<const T*>(segment + offset);
}

std::size_t size_of(const TypeEntry* type) { return type == nullptr ? 0 : type->shape->size; }

}  // namespace

void Run::execute(System& system, const v1::Run& request, v1::Done& done) {
  system_ = &system;
  request_ = &request;
  done_ = &done;
  done.Clear();
  set_running_system(system.full_name.c_str(), request.tick());
  const WatchpointScope watchpoints;
  const RunPosts posts(done);
  begin();

  int index = 0;
  for (BoundQuery& query : system.queries) bind_query(query, request.queries(index++));
  arguments_.clear();
  for (std::size_t parameter = 0; parameter < system.parameter_indices.size(); ++parameter) {
    arguments_.push_back(bind(parameter));
  }

  try {
    call();
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch)
    // refuse() has put the reason in `done`.
  }

  record_events();
  report_written();
  if (done.has_refusal()) {
    const std::string reason = done.refusal();
    done.Clear();
    done.set_refusal(reason);
  } else if (const std::size_t size = commands_.recorder_.finish(); size > 0) {
    done.set_commands_offset(layout::kCommandsOffset);
    done.set_commands_size(size);
  }
  done.set_id(request.id());
  clear_running_system();
}

void Run::begin() {
  const Segments& segments = runner_->segments();
  const v1::Run& request = *request_;
  const std::span outbox(segments.base(v1::SEGMENT_OUTBOX), layout::kOutboxSize);
  if (!nested_) begin_local_heap(outbox.first(layout::kCommandsOffset));

  context_.dt_ = request.dt();
  context_.tick_ = request.tick();
  // Rounding to a float must not reach 1.
  context_.fraction_ = std::min(static_cast<float>(request.fraction()), 1 - 0x1p-24F);
  context_.paused_ = request.paused();
  context_.player_ = Entity();
  context_.argument_index_ = 0;
  context_.rng_ = Random(request.random());
  context_.slots_ = {at<layout::Slot>(segments.base(v1::SEGMENT_SLOTS)), request.slots()};

  commands_.recorder_.begin(nested_ ? outbox.last(0) : outbox.subspan(layout::kCommandsOffset));
  commands_.spawned_ = 0;
  commands_.spawn_ids_ = {
      .free = {at<layout::EntityId>(segments.base(v1::SEGMENT_FREE)), request.spawning().free()},
      .slots = request.slots(),
      .lane = request.spawning().lane(),
      .lanes = request.spawning().lanes()};

  add_watchpoint(std::as_bytes(std::span(&context_.rng_, 1)), "ctx.rng()");
}

// A system that is waiting for an answer may be asked again. It then gets the same chunks, since
// nothing writes what it reads, and binding them again leaves its arrays where they were.
void Run::bind_query(BoundQuery& query, const v1::Matches& matches) {
  if (matches.unchanged()) return query.end(context_.slots_, matches.wants_written());
  const Segments& segments = runner_->segments();
  bases_.clear();
  for (const ResolvedTerm& term : query.terms()) {
    bases_.push_back(segments.base(v1::SEGMENT_FIRST_TYPE + term.type));
  }
  const std::byte* entities = segments.base(v1::SEGMENT_ENTITIES);
  const std::byte* inbox = segments.base(v1::SEGMENT_INBOX);

  query.begin(matches.chunks_size());
  for (const v1::Chunk& chunk : matches.chunks()) {
    query.add_chunk(chunk.id(), chunk.rows(), at<Entity>(entities, chunk.entities()),
                    chunk.has_mask() ? at<std::uint64_t>(inbox, chunk.mask()) : nullptr, bases_,
                    {chunk.columns().data(), static_cast<std::size_t>(chunk.columns_size())});
  }
  query.end(context_.slots_, matches.wants_written());
}

Argument Run::bind(std::size_t parameter) {
  System& system = *system_;
  const std::size_t index = system.parameter_indices[parameter];
  switch (system.body.parameters[parameter].kind) {
    case ParameterKind::kContext:
      return {&context_};
    case ParameterKind::kCommands:
      return {&commands_};
    case ParameterKind::kQuery:
      return {&system.queries[index].matches()};
    case ParameterKind::kUntypedQuery:
      return {&system.untyped[index]};
    case ParameterKind::kUntypedQueries:
      return {system.untyped.data(), system.untyped.size()};
    case ParameterKind::kResource:
      return bind_resource(index);
    case ParameterKind::kUntypedResources:
      return bind_untyped_resources();
    case ParameterKind::kUntypedAsks:
      return {this, system.untyped_asks.size()};
    case ParameterKind::kReader:
      return bind_view(request_->receives(static_cast<int>(index)));
    case ParameterKind::kWriter:
      return {&system.sends[index].buffer};
    case ParameterKind::kRemoved:
      return bind_view(request_->removals(static_cast<int>(index)));
    case ParameterKind::kMessage:
      return bind_view(request_->arguments());
    case ParameterKind::kStateIn:
      return bind_view(request_->state());
    case ParameterKind::kAsk:
    case ParameterKind::kStateOut:
    case ParameterKind::kUntypedEvents:
      return {this, index};
  }
  return {};
}

Argument Run::bind_resource(std::size_t index) {
  const Argument value = bind_view(request_->resources(static_cast<int>(index)));
  if (system_->resources[index].access == Access::kWrite) {
    const Type& type = catalogue().types()[system_->resources[index].type];
    add_watchpoint({static_cast<std::byte*>(value.data), type.shape->size}, type.name);
  }
  return value;
}

Argument Run::bind_untyped_resources() {
  std::vector<Value>& values = system_->untyped_resource_values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t index = system_->untyped_resource_indices[i];
    const auto [type, access] = system_->resources[index];
    values[i] = Value(*catalogue().types()[type].shape,
                      static_cast<std::byte*>(bind_resource(index).data), access == Access::kWrite);
  }
  return {values.data(), values.size()};
}

Argument Run::bind_view(const v1::View& view) const {
  // A type with no fields may have no segment, but C++ wants an address for each of its values.
  const Segments& segments = runner_->segments();
  std::byte* segment = segments.base(view.segment());
  return {segment == nullptr ? segments.base(v1::SEGMENT_OUTBOX) : segment + view.offset(),
          view.rows()};
}

void Run::call() {
  if (system_->trigger() == Trigger::kManual || system_->trigger() == Trigger::kMigrate) {
    call_for_each_argument();
  } else if (system_->player_query != nullptr) {
    call_for_each_player();
  } else {
    system_->body.run(system_->function.get(), arguments_.data(), nullptr);
  }
}

void Run::call_for_each_argument() {
  const Body& body = system_->body;
  const std::size_t rows = request_->arguments().rows();
  const std::size_t argument_size = size_of(system_->argument);
  const std::size_t answer_size = size_of(body.answer);
  const Array answers = allocate_array(rows * answer_size);
  done_->set_answers_offset(answers.offset);
  if (request_->has_migrated()) {
    std::memcpy(answers.bytes, bind_view(request_->migrated()).data, rows * answer_size);
  }

  for (std::size_t row = 0; row < rows && !done_->has_refusal(); ++row) {
    context_.argument_index_ = row;
    body.run(system_->function.get(), arguments_.data(), answers.bytes + (row * answer_size));
    if (argument_size == 0) continue;
    void*& argument = arguments_[system_->argument_parameter].data;
    argument = static_cast<std::byte*>(argument) + argument_size;
  }
}

void Run::call_for_each_player() {
  players_.clear();
  const std::size_t size = system_->player_query->types()[0]->shape->size;
  for (const Slice slice : system_->player_query->matches().slices) {
    for (std::size_t row = slice.begin; row < slice.end; ++row) {
      std::uint32_t number = 0;
      std::memcpy(&number, slice.chunk->columns[0] + (row * size), sizeof(number));
      players_.emplace_back(number, slice.chunk->entities[row]);
    }
  }
  std::sort(players_.begin(), players_.end());
  for (const auto& [number, player] : players_) {
    context_.player_ = player;
    system_->body.run(system_->function.get(), arguments_.data(), nullptr);
  }
}

void Run::record_events() {
  for (System::SendQueue& queue : system_->sends) {
    EventBuffer& buffer = queue.buffer;
    if (buffer.count == 0) continue;
    commands_.recorder_.add_record(queue.signature, buffer.count);
    if (const std::size_t size = buffer.count * queue.type->shape->size; size > 0) {
      std::memcpy(commands_.recorder_.column(0), buffer.bytes.data(), size);
    }
    buffer.count = 0;
  }
}

void Run::report_written() {
  for (std::uint32_t index = 0; index < system_->queries.size(); ++index) {
    const WriteLog& log = system_->queries[index].matches().log;
    if (!log.is_complete()) continue;
    const std::span<const std::byte> rows = std::as_bytes(log.rows());
    const Array copy = allocate_array(rows.size());
    std::copy(rows.begin(), rows.end(), copy.bytes);
    v1::Written& written = *done_->add_written();
    written.set_query(index);
    written.set_offset(copy.offset);
    written.set_rows(log.rows().size());
  }
}

const Catalogue& Run::catalogue() const { return runner_->catalogue(); }

void Run::refuse(std::string_view reason) {
  require_serial("ctx.refuse");
  if (system_->trigger() != Trigger::kManual) {
    throw std::logic_error("only a manual system can refuse, and this one tried to: " +
                           std::string(reason));
  }
  if (!done_->has_refusal()) done_->set_refusal(as_utf8(reason));
  throw Refusal();  // NOLINT(hicpp-exception-baseclass)
}

v1::Steering& Run::steering() {
  require_serial("holm::Context to steer the game");
  return *done_->mutable_steering();
}

Answer<const void*> Run::ask(std::size_t nth, std::span<const std::byte> arguments,
                             std::size_t rows) {
  require_serial("a holm::Ask");
  if (rows == 0) return {{}, nullptr};

  v1::ToPlugin reply;
  {
    // Neither the arguments nor what nested runs make outlive the answer.
    const LocalHeapMark mark;
    const Array copy = allocate_array(arguments.size());
    std::copy(arguments.begin(), arguments.end(), copy.bytes);
    v1::FromPlugin request;
    v1::Ask& ask = *request.mutable_ask();
    ask.set_id(request_->id());
    ask.set_system(static_cast<std::uint32_t>(nth));
    ask.set_arguments_offset(copy.offset);
    ask.set_rows(rows);
    runner_->ask(request, reply);
    set_running_system(system_->full_name.c_str(), request_->tick());
  }

  if (!reply.answer().has_answers()) return {Answer<>(reply.answer().reason()), nullptr};
  return {{}, bind_view(reply.answer().answers()).data};
}

std::uint64_t Run::transact(const Transaction& transaction) {
  require_serial("holm::Commands");
  v1::Transaction message;
  for (const Transaction::Step& step : transaction.steps()) {
    v1::Transaction::Call& call = *message.add_calls();
    call.set_system(as_utf8(catalogue().full_name(step.system)));
    if (step.untyped == nullptr) runner_->check_call(call.system(), step.type, std::nullopt);
    call.set_argument(step.argument.data(), step.argument.size());
  }
  // A fork takes no step, and this key is not one that an entity has.
  const layout::Random ids = layout::Random(request_->random()).fork(~std::uint64_t{0} >> 32U);
  const std::uint64_t id = ids.fork(done_->transactions_size()).next();
  message.set_id(id);
  done_->add_transactions()->Swap(&message);
  return id;
}

void Run::set_state(std::span<const std::byte> state) {
  const Array copy = allocate_array(state.size());
  std::copy(state.begin(), state.end(), copy.bytes);
  done_->set_state_offset(copy.offset);
  done_->set_state_size(state.size());
}

}  // namespace holm::detail
