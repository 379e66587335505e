// The least that a call to another process can cost over gRPC.
#pragma once

#include <memory>
#include <string>

namespace holm::benchmarks {

/// A stream on a Unix socket to a second process of this program, which only answers. The calling
/// thread polls the completion queue.
class BareStream {
 public:
  /// The second process gets this argument and the socket's path, and must pass that to `echo`.
  static constexpr const char* kEchoFlag = "--echo";
  static void echo(const std::string& socket);

  BareStream();
  ~BareStream();
  BareStream(const BareStream&) = delete;
  BareStream& operator=(const BareStream&) = delete;

  /// Sends a number, and throws unless it comes back.
  void round_trip();

 private:
  struct Server;
  std::unique_ptr<Server> server_;
};

}  // namespace holm::benchmarks
