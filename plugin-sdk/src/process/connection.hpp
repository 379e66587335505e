#pragma once

#include <memory>
#include <string>

#include "holm/process/status.hpp"

namespace grpc {
class Channel;
}  // namespace grpc

namespace holm::v1 {
class FromPlugin;
class PostRequest;
class Shortcut;
class ToPlugin;
}  // namespace holm::v1

namespace holm::detail {

/// Does ahead of time what the first channel would.
void start_grpc();

/// Throws std::system_error if nothing listens at the socket.
std::shared_ptr<grpc::Channel> open_channel(const char* socket_path);

/// The connection to the kernel: the stream of holm/v1/plugin.proto, and a part of Control. Each
/// call blocks, and polls the socket on the calling thread.
class Connection {
 public:
  /// Throws std::system_error if nothing listens at the socket.
  explicit Connection(const char* socket_path);
  ~Connection();

  /// Messages after Declare go through the pipes. Throws std::system_error.
  void open_pipes(const v1::Shortcut& paths);

  /// Any thread may send, post and ask for the status. One receives.
  bool send(const v1::FromPlugin& message);
  bool receive(v1::ToPlugin& message);
  Answer<> post(const v1::PostRequest& request);
  Answer<GameStatus> status();

  /// Waits for the kernel to end the stream, and returns its reason if it gives one.
  std::string finish();

 private:
  struct Grpc;
  std::unique_ptr<Grpc> grpc_;
};

}  // namespace holm::detail
