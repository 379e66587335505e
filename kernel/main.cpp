// holm-kernel. proto/holm/v1/game.proto says how to talk to it.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>

#include <cstdio>
#include <exception>

#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "kernel/control/controlled_game.hpp"
#include "kernel/debug/capsule_replay.hpp"
#include "kernel/game/frame_loop.hpp"
#include "kernel/os/process/interrupts.hpp"
#include "kernel/os/process/this_process.hpp"

namespace {

namespace os = holm::os;

enum ExitStatus { kSuccess = 0, kError = 1, kUsageError = 2, kRunSkipped = 3 };

// A tool that has gone away needs no answer.
void tell_tool(const google::protobuf::MessageLite& message) {
  google::protobuf::util::SerializeDelimitedToFileDescriptor(message, os::kStandardInput);
}

void tell_socket(const std::string& socket) {
  holm::v1::Listening listening;
  listening.set_socket(socket);
  tell_tool(listening);
}

ExitStatus replay(holm::v1::GameSpec spec) {
  holm::kernel::CapsuleReplay replay(std::move(spec));
  const os::Interrupts interrupts([&] { replay.host().request_stop(); });
  tell_socket(replay.host().server.socket());
  const absl::StatusOr<bool> has_failed = replay.fails_again();
  if (!has_failed.ok()) replay.host().console.report(std::string(has_failed.status().message()));
  tell_tool(holm::v1::Outcome());
  if (!has_failed.ok()) return kError;
  return *has_failed ? kRunSkipped : kSuccess;
}

ExitStatus play(holm::v1::GameSpec spec) {
  holm::kernel::ControlledGame controlled(std::move(spec));
  holm::kernel::Game& game = controlled.game();
  const os::Interrupts interrupts([&] { game.host().request_stop(); });
  tell_socket(game.host().server.socket());

  if (const absl::Status status = game.start(); !status.ok()) {
    for (const absl::string_view line : absl::StrSplit(status.message(), '\n')) {
      game.console().report(std::string(line));
    }
    tell_tool(holm::v1::Outcome());
    return kError;
  }
  if (game.instance().has_world()) holm::kernel::play_frames(game);

  holm::v1::Outcome outcome = game.finish();
  if (outcome.ByteSizeLong() > INT_MAX) {
    game.console().report_error(
        absl::OutOfRangeError("the world is too large to hand over; the limit is 2 GiB"));
    outcome.clear_world();
  }
  tell_tool(outcome);
  if (game.has_errors()) return kError;
  return game.has_given_up() ? kRunSkipped : kSuccess;
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  holm::v1::GameSpec spec;
  google::protobuf::io::FileInputStream input(os::kStandardInput);
  if (argc > 1 || os::is_input_a_terminal() ||
      !google::protobuf::util::ParseDelimitedFromZeroCopyStream(&spec, &input, nullptr)) {
    std::fputs("holm-kernel takes a GameSpec message on its standard input; use `holm run`\n",
               stderr);
    return kUsageError;
  }
  os::Interrupts::block_signals();
  os::raise_descriptor_limit();
  os::keep_shared_memory_out_of_core_dumps();
  // Distributions build Abseil with a check that slows every one of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return spec.capsule().empty() ? play(std::move(spec)) : replay(std::move(spec));
} catch (const std::exception& error) {
  std::fprintf(stderr, "holm: the kernel cannot go on: %s\n", error.what());
  return kError;
}
