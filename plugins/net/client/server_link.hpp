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
class ServerLink {
 public:
  struct State {
    bool has_joined = false;
    bool accepts_commands = false;  ///< Whether the server takes commands now.
    std::uint64_t resumptions = 0;  ///< How often that has become true.
    /// The link has given up: with an error, or with none if the game is simply over.
    std::optional<std::string> exit_reason = {};
  };

  /// `deliver` runs on the link's thread, and is false if the update is lost.
  ServerLink(Settings settings, std::chrono::duration<double> patience,
             std::function<bool(const wire::Update&)> deliver);

  void set_manifest(SharedManifest manifest);
  /// It needs a manifest first. `former_name` is empty unless this run has joined before.
  void start(const std::string& previous_name);
  /// Never waits. Without a connection the commands are lost.
  void send(wire::ClientCommands commands);
  /// Drops the connection, to get a snapshot.
  void reconnect();
  [[nodiscard]] State state();

 private:
  struct Attempt {
    bool had_joined = false;
    std::string failure = {};
  };

  void run();
  Attempt attempt();
  [[nodiscard]] wire::FromClient hello();
  void handle_update(const wire::Update& update);
  void handle_disconnect(const wire::Disconnect& disconnect);
  void stop(std::string error);

  const Settings settings_;
  const std::chrono::duration<double> patience_;
  const std::function<bool(const wire::Update&)> deliver_;
  std::string player_name_;  ///< The thread's own.

  std::mutex mutex_;  ///< Guards the rest.
  SharedManifest manifest_;
  State state_;
  grpc::ClientContext* context_ = nullptr;
  Outbox<wire::FromClient>* outbox_ = nullptr;
};
