#include "connection.hpp"

#include <cstdio>
#include <random>

#include "protocol/client_command.hpp"

namespace {

constexpr std::chrono::seconds kHelloTimeout{5};
constexpr std::chrono::seconds kCloseTimeout{1};

// The rate limit is a token bucket: what a client sends costs credit, which refills with time.
constexpr double kCreditPerSecond = 4000;
constexpr double kMaxCredit = 8000;
constexpr double kMessageCost = 8;
constexpr double kSignalCost = 1;
constexpr double kRequestCost = 40;
constexpr double kByteCost = 1.0 / 64;

std::uint64_t new_visit() {
  std::random_device random;
  return (std::uint64_t{random()} << 32U) | random() | 1U;
}

}  // namespace

Connection::Connection()
    : visit_(new_visit()), deadline_(Clock::now() + kHelloTimeout), credit_(kMaxCredit) {}

void Connection::send(wire::Update update) {
  if (update.ByteSizeLong() > kMaxUpdateBytes) {
    return close(
        wire::Disconnect::KIND_REFUSED,
        update.content().texts().empty()
            ? "the replicated state is over 15 MiB; the game must replicate less"
            : "its update is over 15 MiB with the edited content; get the server's data files");
  }
  wire::FromServer message;
  *message.mutable_update() = std::move(update);
  if (!outbox_.push(std::move(message)))
    close(wire::Disconnect::KIND_DROPPED, "it has fallen too far behind");
}

void Connection::close(wire::Disconnect::Kind kind, const std::string& reason,
                       const wire::Manifest* manifest) {
  wire::FromServer message;
  wire::Disconnect& disconnect = *message.mutable_disconnect();
  disconnect.set_kind(kind);
  disconnect.set_reason(reason);
  if (manifest != nullptr) *disconnect.mutable_manifest() = *manifest;
  if (!outbox_.close(std::move(message))) return;
  is_closed_ = true;
  deadline_ = Clock::now() + kCloseTimeout;
  if (was_admitted_ && kind != wire::Disconnect::KIND_GAME_ENDED)
    std::printf("%s is disconnected: %s\n", name_.c_str(), reason.c_str());
}

void Connection::admit(std::string name, std::string owner, const wire::Hello& hello) {
  name_ = std::move(name);
  owner_ = std::move(owner);
  session_ = hello.session();
  collections_ = as_collections(hello.collections());
  was_admitted_ = true;
}

void Connection::probe() {
  wire::FromServer message;
  message.mutable_probe();
  outbox_.push(std::move(message));
}

std::string Connection::check_commands(const wire::ClientCommands& commands,
                                       const ReplicatedTypes& types) {
  ++messages_;
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> passed = now - std::exchange(credited_, now);
  credit_ = std::min(kMaxCredit, credit_ + (passed.count() * kCreditPerSecond));
  credit_ -= kMessageCost + (kByteCost * static_cast<double>(commands.ByteSizeLong()));
  for (const wire::ClientCommand& command : commands.commands()) {
    if (!is_valid_command(command, types)) return "it has sent a malformed message";
    credit_ -= types[command.type()].route == Route::kSignal ? kSignalCost : kRequestCost;
  }
  return credit_ < 0 ? "it has sent too much, too fast" : "";
}
