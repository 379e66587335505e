#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "kernel/os/descriptor.hpp"
#include "tests/benchmarks/harness/engine.hpp"
#include "tools/os/installation.hpp"
#include "tools/os/process.hpp"

namespace holm::benchmarks {
namespace {

class PeerEngine final : public Engine {
 public:
  PeerEngine(const std::string& engine, const Workload& workload) {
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

std::unique_ptr<Engine> peer_engine(const std::string& name, const Workload& workload) {
  return std::make_unique<PeerEngine>(name, workload);
}

}  // namespace holm::benchmarks
