// The kernel's gRPC server, and the plugins' streams on it.
//
// Nothing moves on the socket except inside poll(). The thread that runs the game does its own
// polling, which saves a hand-over between threads on every reply.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "holm/v1/plugin.pb.h"
#include "kernel/os/pipe_poller.hpp"

namespace grpc {
class Service;
}

namespace holm::kernel {

using os::Instant;

/// Of a plugin. Those of tools may be as large as any message.
inline constexpr std::size_t kLargestRequest = 256U << 20U;

/// The kernel's end of one plugin's stream. Destroying it ends the stream.
class Stream {
 public:
  virtual ~Stream() = default;

  /// The next message, valid until the next call; null if none has come.
  virtual const v1::FromPlugin* receive() = 0;
  /// Whether no more will come.
  [[nodiscard]] virtual bool has_ended() const = 0;
  /// Never blocks.
  virtual void send(const v1::ToPlugin& message) = 0;
};

class Server {
 public:
  /// `control`, if there is one, is served by gRPC's own threads, and outlives the server. Throws
  /// if it cannot listen.
  Server(std::string socket, grpc::Service* control);
  /// Every Stream is gone by now.
  ~Server();

  [[nodiscard]] const std::string& socket() const { return socket_; }

  /// Returns when something may have happened, or at `deadline`.
  void poll(Instant deadline);
  /// The same, and cheaper, for when only pipes are awaited. All else may be a little late.
  /// Returns whether only pipes have news.
  bool poll_pipes(Instant deadline);
  os::PipePoller& pipe_poller() { return *pipe_poller_; }
  /// Takes in what has arrived, without waiting.
  void drain();
  /// Makes poll() return. Any thread may call it.
  void wake();

  /// A token for one stream to present in its Hello.
  std::string issue_token();
  /// Makes a token good for one more stream.
  void expect(const std::string& token);
  [[nodiscard]] bool was_presented(const std::string& token) const;
  void revoke(const std::string& token);
  /// The stream that presented the token, if one has. Its Hello is still to be received.
  std::unique_ptr<Stream> accept(const std::string& token);

 private:
  class Implementation;

  std::string socket_;
  std::unique_ptr<Implementation> implementation_;
  std::unique_ptr<os::PipePoller> pipe_poller_;
};

}  // namespace holm::kernel
