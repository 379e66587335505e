#include "tests/benchmarks/contender.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "tests/benchmarks/embedded_game.hpp"
#include "tests/harness/game_spec.hpp"
#include "tools/os/installation.hpp"
#include "tools/os/process.hpp"

namespace holm::benchmarks {
namespace {

std::uint64_t sum_of_words(const std::string& bytes) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof(word));
    sum += word;
  }
  return sum;
}

class Holm final : public Contender {
 public:
  explicit Holm(const Workload& workload) {
    v1::GameSpec spec = harness::default_game();
    spec.mutable_faults()->set_no_rollback(!workload.rollback);
    for (int n = 0; n < workload.plugins; ++n) {
      harness::add_plugin(
          spec, n == 0 ? "first" : "p" + std::to_string(n),
          n == 0 ? "bench_first_rival" : "bench_rival",
          {"WORKLOAD=" + workload.name, "ENTITIES=" + std::to_string(workload.entities),
           "THREADS=" + std::to_string(workload.threads)});
    }
    game_ = start(std::move(spec));
  }

  double tick() override {
    return seconds_of([&] { game_->tick(); });
  }

  std::uint64_t checksum() override {
    require_restarts(*game_, 0);
    const ecs::World& world = game_->world();
    std::uint64_t sum = 0;
    for (ecs::TypeId type = 0; type < world.registry().size(); ++type) {
      // Each engine has its own ids.
      if (world.registry().type(type).name != "first.Target")
        sum += sum_of_words(world.values_of(type));
    }
    return sum;
  }

 private:
  std::unique_ptr<kernel::Game> game_;
};

class Peer final : public Contender {
 public:
  Peer(const std::string& engine, const Workload& workload) {
    std::array<int, 2> ends{};
    os::checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    line_ = os::Descriptor(ends[0]);
    const os::Descriptor theirs(ends[1]);
    const auto build = tools::Installation::of_this_program().kernel.parent_path().parent_path();
    process_.emplace(tools::Launch{
        .command = {build / "peers/release/peers", engine, workload.name,
                    std::to_string(workload.entities), std::to_string(workload.threads)},
        .input = theirs.get(),
        .output = theirs.get()});
    ask("sum\n");
  }

  double tick() override { return std::stod(ask("tick\n")); }
  std::uint64_t checksum() override { return std::stoull(ask("sum\n")); }

 private:
  std::string ask(std::string_view question) {
    ::send(line_.get(), question.data(), question.size(), MSG_NOSIGNAL);
    std::string answer;
    for (char next = 0; ::read(line_.get(), &next, 1) == 1;) {
      if (next == '\n' && !answer.empty() && std::isdigit(answer[0]) != 0) return answer;
      answer += next;
    }
    throw std::runtime_error("a peer has ended: " + answer);
  }

  os::Descriptor line_;
  std::optional<tools::Process> process_;
};

}  // namespace

std::unique_ptr<Contender> contender(const std::string& engine, const Workload& workload) {
  if (engine == "holm") return std::make_unique<Holm>(workload);
  return std::make_unique<Peer>(engine, workload);
}

}  // namespace holm::benchmarks
