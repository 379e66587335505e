// The client's side of gRPC. Its thread connects, posts each update, and connects again when the
// server has gone.
#pragma once

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "protocol/manifest.hpp"
#include "protocol/outbox.hpp"
#include "settings.hpp"

/// Its thread runs until the process ends, so it must not be destroyed once it has started.
class Link {
 public:
  struct State {
    bool is_seated = false;
    bool is_heard = false;       ///< Whether the server takes deeds now.
    std::uint64_t hearings = 0;  ///< How often that has become true.
    /// The link has given up: with a complaint, or with none if the game is simply over.
    std::optional<std::string> ending = {};
  };

  /// `deliver` runs on the link's thread, and is false if the update is lost.
  Link(Settings settings, std::chrono::duration<double> patience,
       std::function<bool(const wire::Update&)> deliver);

  void set_manifest(SharedManifest manifest);
  /// It needs a manifest first. `former_name` is empty unless this run has had a seat.
  void start(const std::string& former_name);
  /// Never waits. Without a connection the deeds are lost.
  void send(wire::Deeds deeds);
  /// Drops the connection, to get a snapshot.
  void begin_again();
  [[nodiscard]] State state();

 private:
  struct Attempt {
    bool was_seated = false;
    std::string failure = {};
  };

  void run();
  Attempt attempt();
  [[nodiscard]] wire::FromClient hello();
  void note(const wire::Update& update);
  void part(const wire::Farewell& farewell);
  void end(std::string complaint);

  const Settings settings_;
  const std::chrono::duration<double> patience_;
  const std::function<bool(const wire::Update&)> deliver_;
  std::string seat_name_;  ///< The thread's own.

  std::mutex mutex_;  ///< Guards the rest.
  SharedManifest manifest_;
  State state_;
  grpc::ClientContext* context_ = nullptr;
  Outbox<wire::FromClient>* outbox_ = nullptr;
};
