#include "kernel/execute/calls/run_output.hpp"

#include <functional>

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

absl::Status outside_outbox(const char* what) {
  return absl::InvalidArgumentError(absl::StrCat(what, " that lie outside its outbox"));
}

std::string copy_of(ecs::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class ColumnAdoption {
 public:
  ColumnAdoption(const ecs::Registry& registry, ecs::Adoption& adoption)
      : registry_(registry), adoption_(adoption) {}

  void operator()(ecs::ColumnRef ref) {
    for (const ecs::Table::Chunk& chunk : ref.table->chunks()) adopt(ref, chunk, 0, chunk.rows);
  }
  void operator()(const ecs::RowsRef& ref) {
    for (const std::uint32_t row : ref.rows) adopt(ref.column, *ref.chunk, row, 1);
  }

  absl::Status status;

 private:
  void adopt(ecs::ColumnRef ref, const ecs::Table::Chunk& chunk, std::uint64_t first,
             std::uint64_t rows) {
    const ecs::ValueLayout& layout = registry_.layout(ref.type());
    if (!layout.has_handles || !status.ok()) return;
    const ecs::ColumnStore& store = *ref.table->store(ref.column);
    const std::uint64_t offset = chunk.columns[ref.column] + (first * layout.size);
    status =
        adoption_.adopt(layout, {store.live(offset), rows * layout.size}, store.committed(offset));
    if (!status.ok())
      status = absl::InvalidArgumentError(
          absl::StrCat(status.message(), ", in ", registry_.type(ref.type()).name));
  }

  const ecs::Registry& registry_;
  ecs::Adoption& adoption_;
};

absl::Status adopt_columns(const BoundSystem& system, const WrittenRows& written,
                           const ecs::Registry& registry, ecs::Adoption& adoption) {
  ColumnAdoption columns(registry, adoption);
  if (system.writes_handles()) system.for_each_written(written, std::ref(columns));
  return columns.status;
}

absl::StatusOr<WrittenRows> read_written(const v1::Done& done, const BoundSystem& system) {
  constexpr std::uint64_t kRowSize = 2 * sizeof(std::uint32_t);
  WrittenRows written(done.written().empty() ? 0 : system.queries().size());
  for (const v1::Written& entry : done.written()) {
    const std::size_t q = entry.query();
    if (q >= written.size() || written[q])
      return absl::InvalidArgumentError("written rows for no query, or twice");
    if (!system.queries()[q].wants_written()) continue;
    const auto pairs = entry.rows() > layout::kOutboxSize
                           ? std::nullopt
                           : system.slot().read_outbox(entry.offset(), entry.rows() * kRowSize);
    if (!pairs) return outside_outbox("written rows");
    written[q] = system.queries()[q].read_written(*pairs);
    if (!written[q])
      return absl::InvalidArgumentError("a written row that its query does not have");
  }
  return written;
}

absl::StatusOr<ecs::CommandList> read_commands(const v1::Done& done, const BoundSystem& system,
                                               const WrittenRows& written, Lane lane,
                                               GameState& state) {
  const auto records = system.slot().read_outbox(done.commands_offset(), done.commands_size());
  if (!records) return outside_outbox("commands");
  ecs::World& world = state.world;
  ecs::Adoption adoption(world.heap(), system.slot().whole_outbox());
  if (absl::Status status = adopt_columns(system, written, world.registry(), adoption);
      !status.ok())
    return status;

  const ecs::System& declared = system.declaration();
  auto commands = ecs::CommandList::read(
      *records, {declared.commands, system.footprint().writes, declared.sends, state.scenes}, world,
      adoption);
  if (commands.ok() && !world.index().can_claim(lane.index, lane.count, commands->spawns())) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "more spawns than the world has ids for; it has ", ecs::EntityIndex::kMaxSlots, " in all"));
  }
  return commands;
}

absl::StatusOr<std::string> read_bytes(const v1::Done& done, const BoundSystem& system,
                                       std::uint64_t rows, ecs::World& world) {
  if (system.declaration().trigger != ecs::Trigger::kSave) {
    return read_messages(system.slot(), system.declaration().answer, done.answers_offset(), rows,
                         world);
  }
  const auto state = system.slot().read_outbox(done.state_offset(), done.state_size());
  if (!state) return outside_outbox("bytes of state");
  return copy_of(*state);
}

}  // namespace

absl::StatusOr<RunOutput> read_output(const v1::Done& done, const BoundSystem& system, Lane lane,
                                      std::uint64_t rows, GameState& state) {
  RunOutput output;
  if (done.has_refusal()) {
    if (system.declaration().trigger != ecs::Trigger::kManual) {
      return absl::InvalidArgumentError("a refusal, which only a manual system may: " +
                                        done.refusal());
    }
    output.refusal = done.refusal();
    return output;
  }

  absl::StatusOr<WrittenRows> written = read_written(done, system);
  if (!written.ok()) return written.status();
  output.written = *std::move(written);
  absl::StatusOr<ecs::CommandList> commands =
      read_commands(done, system, output.written, lane, state);
  if (!commands.ok()) return commands.status();
  output.commands = *std::move(commands);
  absl::StatusOr<std::string> bytes = read_bytes(done, system, rows, state.world);
  if (!bytes.ok()) return bytes.status();
  output.bytes = *std::move(bytes);

  for (const v1::Transaction& given : done.transactions()) {
    if (!system.declaration().commands)
      return absl::PermissionDeniedError("a transaction, but did not declare commands");
    auto transaction = read_transaction(given, system.slot().whole_outbox(), state);
    if (!transaction.ok()) return transaction.status();
    output.transactions.push_back(*std::move(transaction));
  }
  if (done.has_steering()) output.steering = done.steering();
  if (done.steering().has_time_scale()) {
    if (absl::Status status = check_time_scale(done.steering().time_scale()); !status.ok())
      return status;
  }
  return output;
}

absl::Status check_columns(const BoundSystem& system, ecs::World& world) {
  if (!system.writes_handles()) return absl::OkStatus();
  ecs::Adoption adoption(world.heap(), system.slot().whole_outbox());
  return adopt_columns(system, {}, world.registry(), adoption);
}

absl::StatusOr<std::string> read_messages(const PluginSlot& slot, std::optional<ecs::TypeId> type,
                                          std::uint64_t offset, std::uint64_t rows,
                                          ecs::World& world) {
  if (rows > layout::kMaxRowsPerRun) {
    return absl::ResourceExhaustedError(
        absl::StrCat("more than ", layout::kMaxRowsPerRun, " arguments at once"));
  }
  if (!type) return std::string();
  const ecs::ValueLayout& layout = world.registry().layout(*type);
  const auto bytes = slot.read_outbox(offset, rows * layout.size);
  if (!bytes) return outside_outbox("arguments or answers");
  std::string values = copy_of(*bytes);
  absl::Status status = ecs::Adoption(world.heap(), slot.whole_outbox())
                            .adopt(layout, ecs::writable_bytes_of(values));
  if (!status.ok()) return status;
  return values;
}

absl::StatusOr<v1::Transaction> read_transaction(const v1::Transaction& given, ecs::Bytes local,
                                                 GameState& state) {
  if (given.calls_size() > kMaxCallsInTransaction) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a transaction of more than ", kMaxCallsInTransaction, " calls"));
  }
  v1::Transaction transaction = given;
  transaction.clear_heap();
  ecs::Heap& heap = state.world.heap();
  for (v1::Transaction::Call& call : *transaction.mutable_calls()) {
    const auto callee = state.manual_systems.find(call.system());
    if (callee == state.manual_systems.end()) continue;
    const std::optional<ecs::TypeId> id = callee->second->declaration().argument;
    const ecs::Type* type = id ? &state.world.registry().type(*id) : nullptr;
    std::string& argument = *call.mutable_argument();
    const bool takes_default = type != nullptr && argument.empty();
    if (takes_default) argument = type->default_value;
    if (argument.size() != (type == nullptr ? 0 : type->shape.size)) {
      return absl::InvalidArgumentError("an argument of the wrong size for " + call.system());
    }
    if (type == nullptr) continue;

    const ecs::ValueLayout& layout = state.world.registry().layout(*id);
    ecs::Adoption adoption(heap, takes_default ? ecs::bytes_of(type->default_heap) : local);
    if (absl::Status status = adoption.adopt(layout, ecs::writable_bytes_of(argument));
        !status.ok())
      return status;
    heap.make_local(layout, ecs::writable_bytes_of(argument), *transaction.mutable_heap());
    layout.clear_padding(ecs::writable_bytes_of(argument).data());
  }
  return transaction;
}

absl::Status check_time_scale(double scale) {
  if (scale > 0 && scale <= kMaxTimeScale) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a speed of ", scale, ", which must be above 0 and at most ", kMaxTimeScale));
}

}  // namespace holm::kernel
