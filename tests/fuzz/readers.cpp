// libFuzzer's entry to the reader that $HOLM_FUZZ names. Bad input may be refused, but what is
// taken must be sound. At its start it writes good inputs to the working directory, which is the
// corpus.
#include <json/reader.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "kernel/files/capsule_file.hpp"
#include "kernel/files/save_file.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/declarations.hpp"
#include "plugins/content/library/conditions/condition.hpp"
#include "plugins/net/codec.hpp"
#include "tests/kernel/world/sample_world.hpp"
#include "zstd.h"

namespace {

namespace conditions = holm::content::conditions;
namespace ecs = holm::ecs;
namespace kernel = holm::kernel;
namespace v1 = holm::v1;

using Seeds = std::vector<std::string>;

void insist(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what.c_str());
  std::abort();
}

void insist_on_soundness(ecs::World& world) {
  world.tidy();
  world.settle();
  const std::string fault = ecs::audit(world);
  insist(fault.empty(), fault);
}

std::vector<ecs::EntityId> populate(ecs::World& world) {
  const ecs::Position position{1, 2};
  std::vector<ecs::EntityId> all;
  for (int i = 0; i < 20; ++i) {
    const ecs::Label label{ecs::intern(world, "label " + std::to_string(i))};
    all.push_back(ecs::spawn(
        world, {{ecs::kPosition, ecs::bytes(&position)}, {ecs::kLabel, ecs::bytes(&label)}}));
  }
  ecs::set_parent(world, all[1], all[0]);
  ecs::despawn(world, all[2]);
  return all;
}

// A plugin's reply is its outbox, in which the commands and the strings that they name lie
// together.
void read_reply(std::string_view input) {
  static ecs::World world(ecs::sample_registry());
  world.clear();
  populate(world);
  ecs::Outbox outbox;
  const ecs::Bytes bytes = std::as_bytes(std::span(input));
  outbox.records.assign(bytes.begin(), bytes.end());
  outbox.heap = outbox.records;
  absl::StatusOr<ecs::CommandList> commands = outbox.read(world, {ecs::kPosition, ecs::kSquad});
  if (!commands.ok() || commands->spawns() > 100'000) return;
  std::vector<ecs::CommandList> wave;
  wave.push_back(*std::move(commands));
  ecs::apply_wave(world, wave);
  insist_on_soundness(world);
}

Seeds reply_seeds() {
  using holm::layout::Op;
  ecs::World world(ecs::sample_registry());
  const std::vector<ecs::EntityId> all = populate(world);
  const std::vector<ecs::Squad> squads(all.size());
  const ecs::Bytes values = std::as_bytes(std::span(squads));
  ecs::Outbox outbox;
  outbox.command(Op::kSpawn, all.size(), {ecs::kSquad}, {}, {values});
  outbox.command(Op::kAdd, all.size(), {ecs::kSquad}, all, {values});
  outbox.command(Op::kAdd, 1, {ecs::kParent}, {all[4]}, {std::as_bytes(std::span(all).first(1))});
  outbox.command(Op::kRemove, all.size(), {ecs::kLabel}, all, {});
  outbox.command(Op::kDespawn, all.size(), {}, all, {});
  return {{reinterpret_cast<const char*>(outbox.records.data()), outbox.records.size()}};
}

// The checksum would stop nearly every change, so the input is packed anew. It is also read as it
// is.
template <class Read>
auto read_both_ways(const char* magic, std::string_view input, Read read) {
  static const std::string path =
      std::filesystem::temp_directory_path() / ("holm-fuzz-" + std::to_string(::getpid()));
  const auto read_file = [&](std::string_view frame) {
    std::ofstream(path) << magic << std::string_view("\1\0\0\0", 4) << frame;
    auto result = read(path);
    std::filesystem::remove(path);
    return result;
  };
  read_file(input).IgnoreError();
  static ZSTD_CCtx* const packer = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(input.size()), '\0');
  frame.resize(ZSTD_compress2(packer, frame.data(), frame.size(), input.data(), input.size()));
  return read_file(frame);
}

void read_save(std::string_view input) {
  absl::StatusOr<v1::Save> save = read_both_ways("HOLMSAVE", input, kernel::read_save);
  if (!save.ok()) return;
  absl::StatusOr<ecs::Registry> types = kernel::saved_types(save->world());
  if (!types.ok()) return;
  ecs::World world(*std::move(types));
  if (ecs::restore(world, kernel::from_wire(save->world())).ok()) insist_on_soundness(world);
}

Seeds save_seeds() {
  ecs::World world(ecs::sample_registry());
  world.watch("reader", ecs::kLabel, ecs::Topic::kChanged);
  world.watch("reader", ecs::kLabel, ecs::Topic::kRemoved);
  populate(world);
  world.tidy();
  v1::Save save;
  *save.mutable_world() = kernel::to_wire(ecs::take_snapshot(world));
  return {
      save.SerializeAsString(),
      kernel::read_save(HOLM_SOURCE "/tests/promises/samples/version-1.save")->SerializeAsString()};
}

void read_capsule(std::string_view input) {
  const absl::StatusOr<v1::Capsule> capsule =
      read_both_ways("HOLMCAPS", input, kernel::read_capsule);
  if (!capsule.ok()) return;
  insist(capsule->calls_size() > 0, "a capsule with no call");
  for (const v1::Capsule::File& file : capsule->files()) {
    const std::string place = (std::filesystem::path("/in") / file.path()).lexically_normal();
    insist(place.starts_with("/in/"), "a file outside the capsule's folder: " + file.path());
  }
}

Seeds capsule_seeds() {
  v1::Capsule capsule =
      *kernel::read_capsule(HOLM_SOURCE "/tests/promises/samples/version-1.capsule");
  capsule.clear_files();
  capsule.add_files()->set_path("files/plugin");
  capsule.add_files()->set_path("files/link");
  capsule.mutable_files(1)->set_target("plugin");
  return {capsule.SerializeAsString()};
}

void read_condition(std::string_view input) {
  static const conditions::Vocabulary vocabulary = [] {
    Json::Value words;
    std::istringstream(R"json({
      "money": {"type": "integer", "field": "Purse.coins"},
      "weather": {"enum": ["sun", "rain"], "field": "Sky.weather"},
      "has(item)": {"type": "boolean", "parameters": {"item": {"x-ref": "items"}}},
      "quest.{quest}.done": {"type": "boolean", "parameters": {"quest": {"x-ref": "quests"}}}
    })json") >>
        words;
    conditions::Vocabulary made;
    made.add("town", words,
             [](const Json::Value&, const std::string& fault) { insist(false, fault); });
    return made;
  }();
  const auto condition = conditions::Condition::compile(input, vocabulary);
  if (!condition.parsed) return;
  const std::string printed = conditions::print(condition.tree);
  const auto again = conditions::Condition::compile(printed, vocabulary);
  insist(again.parsed && again.tree == condition.tree, "it prints as " + printed);
}

Seeds condition_seeds() {
  return {"money >= 5e1 && (weather != 'rain' || !has(\"ro\\\\pe\"))",
          "min(-money % 24, abs(0.5)) < 3 || known(quest['lost-ring'].done) == quest.well.done"};
}

// A value from a client, and the same bytes as a patch from a server.
void read_message(std::string_view input) {
  using holm::Kind;
  static const holm::Shape kByte{Kind::kU8, 1};
  static const holm::Shape kFlag{Kind::kBool, 1};
  static const holm::Shape kFloat{Kind::kF32, 4};
  static const holm::Shape kEntity{Kind::kEntity, 8};
  static const holm::Shape kText{Kind::kString, 8};
  static const std::array<holm::Enumerator, 2> kNames{{{"a", 0}, {"b", 3}}};
  static const holm::Shape kChoice{
      .kind = Kind::kEnum, .size = 1, .element = &kByte, .enumerators = kNames};
  static const holm::Shape kPair{.kind = Kind::kArray, .size = 8, .element = &kFloat, .count = 2};
  static const std::array<holm::Field, 5> kFields{{{"e", 0, &kEntity},
                                                   {"t", 8, &kText},
                                                   {"p", 16, &kPair},
                                                   {"c", 24, &kChoice},
                                                   {"f", 25, &kFlag}}};
  static const holm::Shape kPart{Kind::kStruct, 32, kFields};
  static const holm::Shape kParts{.kind = Kind::kList, .size = 8, .element = &kPart};
  static const holm::Shape kWhole{.kind = Kind::kList, .size = 8, .element = &kParts};

  if (is_well_formed(kWhole, input, Trust::kClient)) {
    insist(is_well_formed(kWhole, input, Trust::kServer), "a server is trusted less than a client");
    insist(!mentions(kWhole, input, [](holm::Entity) { return false; }), "a value runs out");
  }
  const std::string_view before = input.substr(0, input.size() / 2);
  const std::string_view after = input.substr(before.size(), before.size());
  std::string value(before);
  insist(apply_patch(make_patch(before, after), value) && value == after, "a patch is wrong");
  apply_patch(input.substr(before.size()), value);
  insist(value.size() == before.size(), "a patch has changed a length");
}

Seeds message_seeds() { return {std::string("\1\0\0\0\1\0\0\0", 8) + std::string(22, '\0')}; }

void (*chosen)(std::string_view) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::map<std::string, std::pair<decltype(chosen), Seeds (*)()>> readers{
      {"replies", {read_reply, reply_seeds}},
      {"saves", {read_save, save_seeds}},
      {"capsules", {read_capsule, capsule_seeds}},
      {"conditions", {read_condition, condition_seeds}},
      {"network", {read_message, message_seeds}}};
  google::protobuf::SetLogHandler(nullptr);
  const char* name = std::getenv("HOLM_FUZZ");
  insist(name != nullptr && readers.contains(name), "HOLM_FUZZ names no reader");
  chosen = readers.at(name).first;
  int count = 0;
  for (const std::string& seed : readers.at(name).second())
    std::ofstream("seed-" + std::to_string(count++)) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}
