#include "testing/kernel.hpp"

#include <absl/strings/str_cat.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "holm/v1/control.grpc.pb.h"
#include "process/connection.hpp"

namespace holm::detail {

struct TestKernel::Process {
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    ::close(channel);  // Ends the game.
    while (pid > 0 && ::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
    }
    const std::string unread = take_errors();
    std::fwrite(unread.data(), 1, unread.size(), stderr);
    ::close(errors);
  }

  void start(std::string program) {
    std::array<int, 2> ends{};
    if (errors < 0 || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start " + program);
    }
    channel = ends[0];
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    const std::array<char*, 2> argv{program.data(), nullptr};
    const int cause = ::posix_spawn(&pid, argv[0], &actions, nullptr, argv.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    if (cause == 0) return;
    pid = 0;
    throw std::system_error(cause, std::generic_category(), "cannot start " + program);
  }

  /// What it has written to its standard error since the last call.
  std::string take_errors() {
    std::string text;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = ::pread(errors, block.data(), block.size(), read_offset)) > 0;) {
      text.append(block.data(), size);
      read_offset += size;
    }
    return text;
  }

  pid_t pid = 0;
  int channel = -1;
  int errors = ::memfd_create("holm-errors", MFD_CLOEXEC);
  off_t read_offset = 0;
};

struct TestKernel::Client {
  v1::Control::Stub control;
};

TestKernel::TestKernel(const std::string& program, const v1::GameSpec& game)
    : process_(std::make_unique<Process>()) {
  namespace protobuf = google::protobuf;
  process_->start(program);
  v1::Listening listening;
  protobuf::io::FileInputStream input(process_->channel);
  if (!protobuf::util::SerializeDelimitedToFileDescriptor(game, process_->channel) ||
      !protobuf::util::ParseDelimitedFromZeroCopyStream(&listening, &input, nullptr)) {
    fail("the kernel did not start");
  }
  try {
    client_ = std::make_unique<Client>(v1::Control::Stub(open_channel(listening.socket().c_str())));
  } catch (const std::system_error&) {
    fail_at_end();
  }
  check_runs();
}

TestKernel::~TestKernel() = default;

void TestKernel::fail(const std::string& cause) {
  throw std::runtime_error(absl::StrCat(cause, "\n", process_->take_errors()));
}

// The kernel's final output says why.
void TestKernel::fail_at_end() {
  ::shutdown(process_->channel, SHUT_WR);
  for (char ignored = 0; ::read(process_->channel, &ignored, 1) > 0;) {
  }
  fail("the game has ended");
}

template <class Method, class Request, class Reply>
void TestKernel::call(Method method, const Request& request, Reply& reply) {
  grpc::ClientContext context;
  const grpc::Status status = (client_->control.*method)(&context, request, &reply);
  if (status.ok()) return;
  if (status.error_code() != grpc::UNAVAILABLE) fail(status.error_message());
  fail_at_end();
}

void TestKernel::check_runs() {
  v1::GameStatus status;
  call(&v1::Control::Stub::Status, v1::StatusRequest(), status);
  std::uint64_t skipped = 0;
  for (const v1::PluginStatus& plugin : status.plugins()) skipped += plugin.skipped_runs();
  if (std::exchange(skipped_runs_, skipped) != skipped) fail("a system failed");
}

v1::Description TestKernel::describe() {
  v1::Description reply;
  call(&v1::Control::Stub::Describe, v1::DescribeRequest(), reply);
  return reply;
}

v1::Snapshot TestKernel::query(const std::vector<std::string>& types) {
  v1::QueryRequest request;
  request.mutable_types()->Assign(types.begin(), types.end());
  v1::Snapshot reply;
  call(&v1::Control::Stub::Query, request, reply);
  return reply;
}

v1::PostReply TestKernel::post(v1::PostRequest request) {
  request.set_wait(true);
  v1::PostReply reply;
  call(&v1::Control::Stub::Post, request, reply);
  check_runs();
  return reply;
}

void TestKernel::step(std::uint64_t ticks) {
  v1::StepRequest request;
  request.set_ticks(ticks);
  v1::TimeReply reply;
  call(&v1::Control::Stub::Step, request, reply);
  check_runs();
}

}  // namespace holm::detail
