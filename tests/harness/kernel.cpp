#include "tests/harness/kernel.hpp"

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <sstream>
#include <system_error>

#include "tests/harness/game_spec.hpp"
#include "tests/harness/waiting.hpp"

namespace holm::harness {

namespace protobuf = google::protobuf;

/// This side of the kernel's standard input.
class Kernel::Channel {
 public:
  explicit Channel(int socket) : socket_(socket), input_(socket) {
    input_.SetCloseOnDelete(true);
    const timeval patience{.tv_sec = kPatience.count()};
    ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  }

  void send(const protobuf::MessageLite& message) const {
    std::ostringstream bytes;
    protobuf::util::SerializeDelimitedToOstream(message, &bytes);
    for (std::string_view rest = bytes.view(); !rest.empty();) {
      const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      if (sent > 0) rest.remove_prefix(sent);
    }
  }

  bool receive(protobuf::MessageLite& message) {
    return protobuf::util::ParseDelimitedFromZeroCopyStream(&message, &input_, nullptr);
  }

  [[nodiscard]] bool timed_out() const { return input_.GetErrno() == EAGAIN; }
  void finish_writing() const { ::shutdown(socket_, SHUT_WR); }

 private:
  int socket_;
  protobuf::io::FileInputStream input_;
};

v1::PluginStatus Ending::plugin(std::string_view package) const {
  if (!outcome.has_status()) throw std::out_of_range("the game did not run:\n" + errors);
  return plugin_status(status(), package);
}

Kernel::Kernel(const v1::GameSpec& game) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  channel_ = std::make_unique<Channel>(ends[0]);
  {
    protobuf::io::FileInputStream theirs(ends[1]);
    theirs.SetCloseOnDelete(true);
    process_.emplace(Launch{{HOLM_KERNEL}, ends[1], logs_.path("output"), logs_.path("errors")});
  }
  channel_->send(game);
  v1::Listening listening;
  if (!channel_->receive(listening)) give_up("the kernel to listen");
  socket_ = listening.socket();
}

Kernel::~Kernel() {
  control_.reset();
  channel_.reset();
  // Past this, the process is killed.
  std::ignore = eventually([this] { return process_->has_ended(); }, std::chrono::seconds(5));
}

Control& Kernel::control() {
  if (!control_) control_.emplace(socket_);
  return *control_;
}

void Kernel::wait_until(const std::function<bool()>& condition, std::string_view what) {
  bool holds = false;
  const auto settled = [&] {
    const bool ended = process_->has_ended();
    holds = condition();
    return holds || ended;
  };
  if (!eventually(settled) || !holds) give_up(what);
}

void Kernel::wait_for_output(std::string_view text) {
  wait_until([&] { return (output() + errors()).find(text) != std::string::npos; },
             '"' + std::string(text) + '"');
}

v1::GameStatus Kernel::wait_for_status(
    const std::function<bool(const v1::GameStatus&)>& condition) {
  v1::GameStatus status;
  try {
    wait_until([&] { return condition(status = control().status()); }, "a status");
  } catch (const ControlError& error) {
    give_up("a status (" + std::string(error.what()) + ")");
  }
  return status;
}

v1::GameStatus Kernel::wait_for_tick(std::uint64_t tick) {
  return wait_for_status([tick](const v1::GameStatus& status) { return status.tick() >= tick; });
}

Ending Kernel::wait() {
  Ending ending;
  if (!channel_->receive(ending.outcome)) ending.outcome.Clear();
  // An open connection would make the kernel's server wait for it.
  control_.reset();
  if (channel_->timed_out() || !eventually([this] { return process_->has_ended(); })) {
    give_up("the kernel to exit");
  }
  ending.exit_status = process_->wait();
  ending.output = output();
  ending.errors = errors();
  return ending;
}

Ending Kernel::stop() {
  channel_->finish_writing();
  return wait();
}

void Kernel::give_up(std::string_view what) const {
  throw std::runtime_error("waited in vain for " + std::string(what) + "; the kernel reported:\n" +
                           errors());
}

Ending play(v1::GameSpec game, std::uint64_t ticks) {
  game.set_ticks(ticks);
  return Kernel(game).wait();
}

}  // namespace holm::harness
