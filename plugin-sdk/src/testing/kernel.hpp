#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "holm/v1/game.pb.h"

namespace holm::detail {

/// The kernel of a TestGame: a child process, as holm/v1/game.proto describes, and its control
/// service. Every call throws std::runtime_error if it is refused, or if a run has been skipped
/// since the last, with what the kernel has reported meanwhile.
class TestKernel {
 public:
  TestKernel(const std::string& program, const v1::GameSpec& game);
  ~TestKernel();
  TestKernel(const TestKernel&) = delete;
  TestKernel& operator=(const TestKernel&) = delete;

  v1::Description describe();
  v1::Snapshot query(const std::vector<std::string>& types);
  /// Waits until they have been applied.
  v1::PostReply post(v1::PostRequest request);
  void step(std::uint64_t ticks);

 private:
  struct Process;
  struct Client;

  template <class Method, class Request, class Reply>
  void call(Method method, const Request& request, Reply& reply);
  void check_runs();
  [[noreturn]] void fail(const std::string& cause);
  [[noreturn]] void fail_at_end();

  std::unique_ptr<Process> process_;
  std::unique_ptr<Client> client_;
  std::uint64_t skipped_runs_ = 0;
};

}  // namespace holm::detail
