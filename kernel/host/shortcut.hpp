// A pair of pipes that takes the place of a plugin's gRPC stream after the handshake. gRPC costs
// several times as much for each message, most of all in a process that has just woken.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "kernel/host/server.hpp"
#include "kernel/world/descriptor.hpp"

namespace holm::kernel {

/// Waits on all the shortcuts at once.
class Switchboard {
 public:
  /// `wake` is called from another thread.
  explicit Switchboard(std::function<void()> wake);
  ~Switchboard();

  /// False if nothing has happened by `deadline`.
  bool wait(Instant deadline);
  /// Has `wake` called when something happens, once, and not after the next wait() that may block.
  void relay();

 private:
  friend class Shortcut;

  void watch(const ecs::Descriptor& pipe, std::uint32_t events, bool& flag);
  void forget(const ecs::Descriptor& pipe);
  void set_relay(bool is_on);

  ecs::Descriptor pipes_;
  ecs::Descriptor relayed_;  // Watches pipes_ and stop_.
  ecs::Descriptor stop_;
  std::size_t watched_ = 0;
  bool is_relaying_ = false;
  bool has_more_ = false;  // Of a shortcut that was read, and is not empty yet.
  std::thread relay_;
};

class Shortcut final : public Stream {
 public:
  explicit Shortcut(Switchboard& switchboard);
  ~Shortcut() override;

  /// What the plugin opens.
  void describe(v1::Shortcut& paths) const;
  /// The plugin has opened both. The stream stays open, and its end is the shortcut's too.
  void take_over(std::unique_ptr<Stream> stream);

  const v1::FromPlugin* receive() override;
  [[nodiscard]] bool has_ended() const override { return has_ended_ || stream_->has_ended(); }
  void send(const v1::ToPlugin& message) override;

 private:
  struct Pipe {
    Pipe();
    ecs::Descriptor reading;
    ecs::Descriptor writing;
  };

  /// With its length; 0 if none has come whole.
  std::size_t size_of_next();
  void flush();

  Switchboard& switchboard_;
  Pipe down_;
  Pipe up_;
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
