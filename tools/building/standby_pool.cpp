#include "tools/building/standby_pool.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>

#include "tools/os/error.hpp"
#include "tools/os/kernel_process.hpp"

namespace holm::tools {
namespace {

// It needs no secret: only this user can reach the kernel, which has no world and ends at once.
constexpr const char* kToken = "standby";

std::string instructions(const v1::PluginSpec& plugin, const std::string& socket) {
  std::vector<std::string> words{"HOLM_SOCKET=" + socket, std::string("HOLM_TOKEN=") + kToken,
                                 "HOLM_PACKAGE=" + plugin.name(), ""};
  words.insert(words.end(), plugin.command().begin(), plugin.command().end());
  std::string text;
  for (const std::string& word : words) text += word + '\0';
  return text;
}

}  // namespace

void StandbyPool::expect(const std::vector<Build>& builds) {
  expected_.clear();
  for (const Build& build : builds) {
    if (!build.standby.empty()) expected_.insert(kind_of(build.standby, build.plugin));
  }
}

void StandbyPool::prepare() {
  const std::lock_guard lock(mutex_);
  std::erase_if(waiting_, [&](const auto& entry) { return !expected_.contains(entry.first); });
  for (const Kind& kind : expected_) {
    const auto [entry, is_new] = waiting_.try_emplace(kind);
    try {
      if (is_new) start(entry->second, kind);
    } catch (const Error&) {
      waiting_.erase(entry);
    }
  }
}

std::optional<v1::Declarations> StandbyPool::declare(const std::vector<std::string>& standby,
                                                     v1::GameSpec spec, const fs::path& kernel) {
  std::unique_lock lock(mutex_);
  const auto taken = waiting_.extract(kind_of(standby, spec.plugins(0)));
  lock.unlock();
  if (taken.empty()) return std::nullopt;
  const int channel = taken.mapped().channel.get();

  spec.mutable_plugins(0)->set_guest_token(kToken);
  const CapturedOutput unread;
  KernelProcess listener(kernel, spec, unread.descriptor());
  const std::optional<std::string> socket = listener.wait_until_listening();
  if (!socket) return std::nullopt;
  const std::string text = instructions(spec.plugins(0), *socket);
  ::send(channel, text.data(), text.size(), MSG_NOSIGNAL);
  ::shutdown(channel, SHUT_WR);
  // The kernel would wait for a guest for ever.
  listener.watch(channel, [&] { listener.request_stop(); });
  v1::Outcome outcome;
  if (!listener.wait_until_ended(outcome).ok() || outcome.declarations_size() != 1)
    return std::nullopt;
  return outcome.declarations(0);
}

StandbyPool::Kind StandbyPool::kind_of(const std::vector<std::string>& standby,
                                       const v1::PluginSpec& plugin) {
  return {standby, {plugin.environment().begin(), plugin.environment().end()}, plugin.directory()};
}

void StandbyPool::start(Standby& standby, const Kind& kind) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw os_error("cannot make a socket");
  }
  standby.channel = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  const Descriptor nowhere = Descriptor::open("/dev/null", O_WRONLY);
  const auto& [command, environment, directory] = kind;
  standby.process.emplace(Launch{.command = command,
                                 .directory = directory,
                                 .environment = environment,
                                 .input = theirs.get(),
                                 .output = nowhere.get()});
}

}  // namespace holm::tools
