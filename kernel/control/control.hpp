// The control service. gRPC's threads take the requests, and the thread that runs the game answers
// them between ticks.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holm/v1/control.pb.h"

namespace grpc {
class Service;
}

namespace holm::kernel {

/// What the service asks of a game.
class Controlled {
 public:
  virtual ~Controlled() = default;

  virtual v1::GameStatus status() = 0;
  virtual absl::StatusOr<v1::Snapshot> query(const std::vector<std::string>& types) = 0;
  virtual absl::StatusOr<v1::PluginStatus> restart(const std::string& plugin) = 0;

  /// Only these two are called from other threads.
  virtual void request_stop() = 0;
  virtual void wake() = 0;
};

class Control {
 public:
  explicit Control(Controlled& game);
  ~Control();

  grpc::Service& service();

  /// Answers the requests that wait.
  void serve();
  /// Turns away those that wait, and all later ones.
  void close();

 private:
  class Service;

  std::unique_ptr<Service> service_;
};

}  // namespace holm::kernel
