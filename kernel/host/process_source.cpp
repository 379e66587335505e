#include "kernel/host/process_source.hpp"

#include <algorithm>
#include <utility>

namespace holm::kernel {
namespace {

// A short game has no use for a spare, and its start has better use for the processor.
constexpr std::chrono::seconds kTimeBeforeFirstSpare{1};

}  // namespace

std::vector<std::string> ProcessSource::environment_with(const std::string& token) const {
  std::vector<std::string> environment;
  for (const std::string& variable : spec_.environment())
    environment.push_back(host_.folder.follow(variable));
  environment.push_back("HOLM_SOCKET=" + host_.server.socket());
  environment.push_back("HOLM_TOKEN=" + token);
  environment.push_back("HOLM_PACKAGE=" + spec_.name());
  environment.push_back("HOLM_USER_FOLDER=" + host_.folder.user_folder());
  return environment;
}

absl::StatusOr<ProcessSource::Process> ProcessSource::launch(const os::Descriptor* spare_input) {
  std::string token = host_.server.issue_token();
  const v1::PluginSpec spec = host_.folder.follow(spec_);
  os::Launch launch{.command = {spec.command().begin(), spec.command().end()},
                    .directory = spec.directory(),
                    .environment = environment_with(token)};
  if (spare_input != nullptr) {
    launch.environment.emplace_back("HOLM_SPARE=1");
    launch.input = spare_input->get();
  }
  auto group = os::ProcessGroup::start(
      std::move(launch), host_.reaper, host_.memory,
      {.on_output = [this](auto stream,
                           auto lines) { host_.console.forward(spec_.name(), stream, lines); },
       .on_exit =
           [this] {
             host_.has_exits = true;
             host_.server.wake();
           }});
  if (group.ok()) return Process{*std::move(group), std::move(token)};
  host_.server.revoke(token);
  return group.status();
}

absl::StatusOr<ProcessSource::Process> ProcessSource::take() {
  const bool has_spare = spare_ && !spare_->process.group->has_exited() &&
                         spare_->directory == host_.folder.follow(spec_.directory()) &&
                         os::write_some(spare_->input, "\n") == 1;
  Process process = has_spare ? std::exchange(spare_->process, {}) : Process();
  drop_spare();
  if (!has_spare) return launch(nullptr);
  return process;
}

void ProcessSource::want_spare(std::uint64_t memory) {
  if (!earliest_spare_) earliest_spare_ = std::chrono::steady_clock::now() + kTimeBeforeFirstSpare;
  spare_memory_ = memory;
  spare_due_ = *earliest_spare_;
}

void ProcessSource::drop_spare() {
  spare_due_ = Instant::max();
  if (!spare_) return;
  host_.server.revoke(spare_->process.token);
  host_.spare_memory -= spare_->memory;
  spare_.reset();
}

Instant ProcessSource::spare_due() const { return spare_ ? Instant::max() : spare_due_; }

void ProcessSource::launch_spare() {
  spare_due_ = Instant::max();
  if (host_.spare_memory + spare_memory_ >= host_.limits.spare_memory) return;
  os::Pipe input;
  absl::StatusOr<Process> process = launch(&input.read);
  if (!process.ok()) return;
  spare_ = Spare{*std::move(process), std::move(input.write),
                 host_.folder.follow(spec_.directory()), spare_memory_};
  host_.spare_memory += spare_memory_;
}

}  // namespace holm::kernel
