#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "holm/v1/control.pb.h"

namespace holm::harness {

/// A call that the kernel refused or did not answer.
struct ControlError : std::runtime_error {
  /// As gRPC numbers them.
  enum Code {
    kInvalidArgument = 3,
    kNotFound = 5,
    kExhausted = 8,
    kFailedPrecondition = 9,
    kAborted = 10
  };

  ControlError(int status_code, const std::string& message)
      : std::runtime_error(message), code(status_code) {}

  int code;
};

/// A client of one kernel's socket. Every call may throw ControlError.
class Control {
 public:
  explicit Control(const std::string& socket);
  ~Control();
  Control(const Control&) = delete;
  Control& operator=(const Control&) = delete;

  v1::GameStatus status();
  v1::Snapshot query(const std::vector<std::string>& types = {});
  v1::PluginStatus restart(const std::string& plugin);
  void stop();
  v1::Description describe();
  v1::SwapReply swap(const v1::GameSpec& game);
  v1::Invitation invite(const std::string& plugin);

  /// Waits until they have been applied, and gives one result for each.
  v1::PostReply post(const std::vector<v1::Post>& posts);
  v1::PostReply::Result post(const v1::Post& one);
  void post_without_waiting(const std::vector<v1::Post>& posts);

  /// These give the number of ticks completed when they took effect.
  std::uint64_t pause();
  std::uint64_t resume();
  std::uint64_t set_time_scale(double scale);
  std::uint64_t step(std::uint64_t ticks);
  std::uint64_t save(const std::string& path);

  /// The names of the services, as server reflection lists them.
  std::vector<std::string> services();

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace holm::harness
