// A plugin written from proto/ alone. Left alone it is a good one: it spawns cells, counts in them,
// and prints what it reads of `tally`. A trap makes it send nonsense after it has done that work.
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <iostream>
#include <span>
#include <stdexcept>
#include <vector>

#include "holm/layout/command.hpp"
#include "holm/layout/random.hpp"
#include "tests/promises/plugins/raw_handshake.hpp"
#include "tests/promises/plugins/raw_stream.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace holm::promises {
namespace {

using layout::Op;

constexpr std::uint32_t kFirstCells = 100;
constexpr std::string_view kNote = "a raw note";
// In the outbox, well past the commands.
constexpr std::uint64_t kNoteOffset = 1U << 20U;
constexpr layout::Handle kNoteHandle = layout::local_handle(kNoteOffset, kNote.size());
constexpr std::uint64_t kArgumentOffset = 2U << 20U;
constexpr std::uint64_t kAnswerOffset = 3U << 20U;
constexpr layout::Handle kWildHandle{0x7fff0000, 12};

template <class T>
std::string padded_bytes(const std::vector<T>& values) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  bytes.resize(layout::padded(bytes.size()));
  return bytes;
}

template <class T = std::uint64_t>
std::string record(Op op, std::uint32_t rows, const std::vector<std::uint32_t>& types,
                   const std::vector<T>& body = {}) {
  const layout::CommandHeader header{op, rows, static_cast<std::uint32_t>(types.size()), 0};
  return padded_bytes(std::vector{header}) + padded_bytes(types) + padded_bytes(body);
}

class RawPlugin {
 public:
  RawPlugin() {
    const std::string mistake = trap("handshake");
    if (mistake == "declare_first") stream_.send(raw_declare(mistake));
    stream_.send(raw_hello(mistake));
    welcome_ = stream_.receive().welcome();
    stream_.send(raw_declare(mistake));
  }

  void answer_one() {
    const v1::Run run = stream_.receive().run();
    std::string commands;
    std::string mistake;
    kNote.copy(stream_.at<char>(v1::SEGMENT_OUTBOX, kNoteOffset), kNote.size());
    if (run.system() == kStart) {
      mistake = trap("start");
      commands = spawn(kFirstCells, kNoteHandle);
    }
    if (run.system() == kPassive) mistake = trap("passive", run.tick());
    if (run.system() == kWork) {
      mistake = trap("work", run.tick());
      work(run, mistake);
      if (mistake.starts_with("ask")) ask(run.id(), mistake);
      commands = spawn(1, kNoteHandle) + ping();
    }
    commands += bad_record(mistake);
    if (mistake == "noise" || mistake == "mutation") garble(commands, mistake, run.random());
    commands.copy(stream_.at<char>(v1::SEGMENT_OUTBOX, 0), commands.size());
    map_too_much(mistake);
    reply(run.id(), commands.size(), mistake);
  }

 private:
  [[nodiscard]] std::uint32_t id(const std::string& type) const {
    for (int i = 0; i < welcome_.catalogue_size(); ++i) {
      if (welcome_.catalogue(i).name() == type) return i;
    }
    throw std::out_of_range("the catalogue lacks " + type);
  }

  template <class T>
  std::span<T> column(const v1::Chunk& chunk, int term, const std::string& type) const {
    return {stream_.at<T>(v1::SEGMENT_FIRST_TYPE + id(type), chunk.columns(term)), chunk.rows()};
  }

  [[nodiscard]] std::string spawn(std::uint32_t rows, layout::Handle note) const {
    return record(Op::kSpawn, rows, {id(own("Cell"))}, std::vector(rows, Cell{0, note}));
  }
  [[nodiscard]] std::string ping() const { return record(Op::kSend, 1, {id(own("Ping"))}, {1}); }

  void work(const v1::Run& run, const std::string& mistake) const {
    for (const v1::Chunk& chunk : run.queries(0).chunks()) {
      const std::span cells = column<Cell>(chunk, 0, own("Cell"));
      for (Cell& cell : cells) ++cell.value;
      if (mistake == "wild_handle_in_column") cells.back().note = kWildHandle;
      if (mistake == "stretched_handle_in_column") cells.back().note.size += 4096;
    }
    std::uint64_t counts = 0;
    std::uint64_t stocks = 0;
    for (const v1::Chunk& chunk : run.queries(1).chunks()) {
      for (const auto value : column<const std::uint64_t>(chunk, 0, "tally.Count")) counts += value;
      for (const auto value : column<const std::uint64_t>(chunk, 1, "tally.Stock")) stocks += value;
    }
    std::cout << "tick " << run.tick() << ": counts " << counts << ", stocks " << stocks
              << ", message " << run.ByteSizeLong() << '\n'
              << std::flush;
  }

  // Asks this plugin's own manual system, whose run therefore comes before the answer.
  void ask(std::uint64_t run, const std::string& mistake) {
    *stream_.at<Cell>(v1::SEGMENT_OUTBOX, kArgumentOffset) = {
        20, mistake == "ask_with_wild_handle" ? kWildHandle : kNoteHandle};
    v1::FromPlugin message;
    v1::Ask& ask = *message.mutable_ask();
    ask.set_id(mistake == "ask_for_wrong_run" ? run + 1000 : run);
    ask.set_system(mistake == "ask_undeclared" ? 1 : 0);
    ask.set_arguments_offset(mistake == "ask_past_the_outbox" ? layout::kOutboxSize
                                                              : kArgumentOffset);
    ask.set_rows(mistake == "ask_with_rows_that_wrap" ? std::uint64_t{1} << 60U : 1);
    stream_.send(message);

    serve(stream_.receive().run(), mistake);
    const v1::View answers = stream_.receive().answer().answers();
    const Cell& word = *stream_.at<Cell>(answers.segment(), answers.offset());
    const std::string_view note(stream_.at<char>(v1::SEGMENT_HEAP, layout::offset_of(word.note)),
                                word.note.size);
    std::cout << "the answer is " << word.value << " and " << note << '\n' << std::flush;
  }

  void serve(const v1::Run& run, const std::string& mistake) {
    Cell word = *stream_.at<Cell>(run.arguments().segment(), run.arguments().offset());
    ++word.value;
    if (mistake == "ask_and_answer_wild_handle") word.note = kWildHandle;
    *stream_.at<Cell>(v1::SEGMENT_OUTBOX, kAnswerOffset) = word;
    v1::FromPlugin message;
    v1::Done& done = *message.mutable_done();
    done.set_id(mistake == "ask_and_finish_the_asker" ? run.id() - 1 : run.id());
    done.set_answers_offset(mistake == "ask_and_answer_past_the_outbox" ? layout::kOutboxSize - 8
                                                                        : kAnswerOffset);
    stream_.send(message);
  }

  static void add_transaction(v1::Done& done, const std::string& mistake) {
    v1::Transaction& transaction = *done.add_transactions();
    std::string argument = padded_bytes(std::vector{
        Cell{0, mistake == "transaction_with_wild_handle" ? kWildHandle : kNoteHandle}});
    if (mistake == "transaction_with_short_argument") argument.pop_back();
    for (int i = 0; i < (mistake == "transaction_too_long" ? 1025 : 1); ++i) {
      v1::Transaction::Call& call = *transaction.add_calls();
      call.set_system(own("serve"));
      call.set_argument(argument);
    }
  }

  [[nodiscard]] std::string bad_record(const std::string& mistake) const {
    if (mistake.empty()) return {};
    const std::uint32_t cell = id(own("Cell"));
    const std::map<std::string, std::string> records{
        {"unknown_command", record(static_cast<Op>(77), 0, {})},
        {"unknown_type", record(Op::kSpawn, 1, {4000000}, {0})},
        {"unknown_scene", record(Op::kSpawnScene, 1, {})},
        {"type_twice", record(Op::kSpawn, 1, {cell, cell}, {0, 0, 0, 0})},
        {"rows_missing", record(Op::kSpawn, 0xffffffff, {cell})},
        {"too_many_spawns", record(Op::kSpawn, layout::kMaxRowsPerRun + 1, {})},
        {"half_a_header", std::string(8, '\1')},
        {"resource_as_component", record(Op::kSpawn, 1, {id("tally.Totals")}, {0, 0})},
        {"undeclared_event", record(Op::kSend, 1, {id("tally.Tock")}, {0})},
        {"undeclared_commands", spawn(1, {})},
        {"wild_handle", spawn(1, kWildHandle)},
        {"handle_past_the_outbox", spawn(1, layout::local_handle(layout::kOutboxSize - 8, 64))},
        {"huge_string", spawn(1, layout::local_handle(0, layout::kMaxHandleSize + 1))},
    };
    const auto found = records.find(mistake);
    return found == records.end() ? "" : found->second;
  }

  // Noise fails at its first header. Small changes to good records reach the checks behind that.
  void garble(std::string& commands, const std::string& how, std::uint64_t seed) const {
    layout::Random random(seed);
    if (how == "noise") {
      commands.resize(8 + (8 * random.below(512)));
      for (char& byte : commands) byte = static_cast<char>(random.next());
      return;
    }
    const std::uint64_t entity = (std::uint64_t{1} << 32U) + random.below(5000);
    commands += record(Op::kAdd, 1, {id("holm.Parent")}, {entity, entity + random.below(3)}) +
                record(Op::kRemove, 1, {id("tally.Stock")}, {entity}) +
                record(Op::kDespawn, 2, {}, {entity + 7, random.next()});
    const std::uint32_t word = random.below(commands.size() / 4);
    commands[(word * 4) + (random.below(4) == 0 ? 3 : 0)] ^=
        static_cast<char>(1U << random.below(8));
  }

  void map_too_much(const std::string& mistake) const {
    if (!mistake.starts_with("map_")) return;
    const std::filesystem::path counts = stream_.path(v1::SEGMENT_FIRST_TYPE + id("tally.Count"));
    if (mistake != "map_undeclared") {
      std::byte* const values = map_shared(counts, 64, true);
      if (mistake == "map_and_write") std::memset(values, 0xff, 64);
      return;
    }
    for (const auto& file : std::filesystem::directory_iterator(counts.parent_path())) {
      std::error_code closed_meanwhile;
      const std::string target = std::filesystem::read_symlink(file, closed_meanwhile);
      if (target.ends_with("tally.Totals (deleted)")) map_shared(file.path(), 1, false);
    }
  }

  void reply(std::uint64_t run, std::uint64_t size, const std::string& mistake) {
    v1::FromPlugin message;
    v1::Done& done = *message.mutable_done();
    done.set_id(mistake == "wrong_run" ? run + 1000 : run);
    done.set_commands_size(size);
    if (mistake == "offset_past_the_outbox") done.set_commands_offset(layout::kOutboxSize);
    if (mistake == "offset_that_wraps") done.set_commands_offset(-size);
    if (mistake == "size_past_the_outbox") done.set_commands_size(~std::uint64_t{0});
    if (mistake.starts_with("transaction")) add_transaction(done, mistake);
    if (mistake == "refusal") done.set_refusal("not me");
    if (mistake == "speed_of_zero") done.mutable_steering()->set_time_scale(0);
    if (mistake == "frame_unasked") message.mutable_frame();
    if (mistake == "empty_message") message.Clear();
    if (mistake == "hello_again") message = raw_hello("");
    if (mistake == "failed") message.mutable_failed()->set_reason("out of ideas");
    if (mistake == "unparsable") message.mutable_failed()->set_reason("\xff is no UTF-8");
    if (mistake == "stream_closed") {
      stream_.finish_sending();
      for (;;) ::pause();
    }
    if (mistake == "reply_twice") stream_.send(message);
    stream_.send(message);
  }

  RawStream stream_;
  v1::Welcome welcome_;
};

}  // namespace
}  // namespace holm::promises

int main() {
  holm::promises::RawPlugin plugin;
  for (;;) plugin.answer_one();
}
