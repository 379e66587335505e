// holm-kernel. proto/holm/v1/game.proto says how to talk to it.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <sys/resource.h>

#include <cstdio>
#include <exception>
#include <fstream>

#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "kernel/host/interrupts.hpp"
#include "kernel/runtime/capsule_replay.hpp"
#include "kernel/runtime/frame_loop.hpp"
#include "kernel/runtime/game.hpp"

namespace {

using holm::kernel::Game;

enum ExitStatus { kFine = 0, kWrong = 1, kWrongCommandLine = 2, kRunSkipped = 3 };

// Every type takes up to two descriptors, and every plugin about ten.
void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// Plugins inherit it. A dump would read every page of the segments, and so take seconds and a GiB.
void keep_shared_memory_out_of_core_dumps() {
  constexpr unsigned kSharedMappings = 0b1010;
  constexpr const char* kFilter = "/proc/self/coredump_filter";
  unsigned filter = 0;
  if (std::ifstream(kFilter) >> std::hex >> filter)
    std::ofstream(kFilter) << (filter & ~kSharedMappings);
}

// A tool that has gone away needs no answer.
void tell_tool(const google::protobuf::MessageLite& message) {
  google::protobuf::util::SerializeDelimitedToFileDescriptor(message, STDIN_FILENO);
}

void tell_socket(const std::string& socket) {
  holm::v1::Listening listening;
  listening.set_socket(socket);
  tell_tool(listening);
}

ExitStatus replay(holm::v1::GameSpec spec) {
  holm::kernel::CapsuleReplay replay(std::move(spec));
  const holm::kernel::Interrupts interrupts([&] { replay.request_stop(); });
  tell_socket(replay.socket());
  const absl::StatusOr<bool> has_failed = replay.fails_again();
  if (!has_failed.ok()) replay.console().report(std::string(has_failed.status().message()));
  tell_tool(holm::v1::Outcome());
  if (!has_failed.ok()) return kWrong;
  return *has_failed ? kRunSkipped : kFine;
}

ExitStatus play(holm::v1::GameSpec spec) {
  Game game(std::move(spec));
  const holm::kernel::Interrupts interrupts([&] { game.request_stop(); });
  tell_socket(game.socket());

  if (const absl::Status status = game.start(); !status.ok()) {
    for (const absl::string_view line : absl::StrSplit(status.message(), '\n')) {
      game.console().report(std::string(line));
    }
    tell_tool(holm::v1::Outcome());
    return kWrong;
  }
  if (game.has_world()) holm::kernel::play_frames(game);

  holm::v1::Outcome outcome = game.finish();
  if (outcome.ByteSizeLong() > INT_MAX) {
    game.complain(absl::OutOfRangeError("the world is too large to hand over; the limit is 2 GiB"));
    outcome.clear_world();
  }
  tell_tool(outcome);
  if (game.has_complained()) return kWrong;
  return game.has_given_up() ? kRunSkipped : kFine;
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  holm::v1::GameSpec spec;
  google::protobuf::io::FileInputStream input(STDIN_FILENO);
  if (argc > 1 || ::isatty(STDIN_FILENO) != 0 ||
      !google::protobuf::util::ParseDelimitedFromZeroCopyStream(&spec, &input, nullptr)) {
    std::fputs("holm-kernel takes a GameSpec message on its standard input; use `holm run`\n",
               stderr);
    return kWrongCommandLine;
  }
  holm::kernel::Interrupts::block_signals();
  raise_descriptor_limit();
  keep_shared_memory_out_of_core_dumps();
  // Distributions build Abseil with a check that slows every one of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return spec.capsule().empty() ? play(std::move(spec)) : replay(std::move(spec));
} catch (const std::exception& error) {
  std::fprintf(stderr, "holm: the kernel cannot go on: %s\n", error.what());
  return kWrong;
}
