// A pair of pipes that takes the place of a plugin's gRPC stream after the handshake. gRPC costs
// several times as much for each message, most of all in a process that has just woken.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "kernel/os/io.hpp"
#include "kernel/transport/server.hpp"

namespace holm::kernel {

class PipeStream final : public Stream {
 public:
  explicit PipeStream(os::PipePoller& pipe_poller);
  ~PipeStream() override;

  /// What the plugin opens.
  void describe(v1::Shortcut& paths) const;
  /// The plugin has opened both. The stream stays open, and its end is the pipes' too.
  void take_over(std::unique_ptr<Stream> stream);

  const v1::FromPlugin* receive() override;
  [[nodiscard]] bool has_ended() const override { return has_ended_ || stream_->has_ended(); }
  void send(const v1::ToPlugin& message) override;

 private:
  /// With its length; 0 if none has come whole.
  std::size_t size_of_next();
  void flush();

  os::PipePoller& pipe_poller_;
  os::Pipe down_{os::Pipe::Mode::kNonBlocking};
  os::Pipe up_{os::Pipe::Mode::kNonBlocking};
  std::unique_ptr<Stream> stream_;
  std::string incoming_;
  std::string outgoing_;
  v1::FromPlugin received_;
  bool is_readable_ = false;
  bool is_writable_ = true;
  bool is_watching_room_ = false;
  bool has_ended_ = false;
};

}  // namespace holm::kernel
