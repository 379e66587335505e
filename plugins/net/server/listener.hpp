// The server's side of gRPC. It admits clients, and posts what they send. Each connection has
// a thread that reads and one that writes.
#pragma once

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "claims.hpp"
#include "connection.hpp"
#include "net.grpc.pb.h"
#include "protocol/manifest.hpp"
#include "settings.hpp"

/// Its threads run until the process ends, so it must not be destroyed once it listens.
class Listener final : public wire::Session::Service {
 public:
  Listener(Settings settings, ReplicatedTypes types)
      : settings_(std::move(settings)), types_(std::move(types)) {}

  /// Gives the port, or 0 if it cannot listen there. It needs a manifest, content versions and
  /// owners first.
  int listen(const std::string& address);
  /// Tells every client, and waits a moment for the messages to be sent.
  void end_game();

  void set_manifest(SharedManifest manifest);
  /// The digests of the content that a client may join with.
  void set_content_versions(std::set<std::string> content_versions);
  void set_owners(Owners owners);
  /// While it is, commands are dropped, since no tick would take them.
  void set_paused(bool is_paused) { is_paused_ = is_paused; }
  /// For a world that may have lost it.
  void post_lobby_again() { world_has_lobby_ = false; }

  [[nodiscard]] std::vector<std::shared_ptr<Connection>> admitted();

 private:
  using Stream = grpc::ServerReaderWriter<wire::FromServer, wire::FromClient>;

  grpc::Status Play(grpc::ServerContext* context, Stream* stream) override;
  void read_messages(Connection& client, Stream& stream);
  void handshake(Connection& client, const wire::Hello& hello);
  /// Of the connections that have what `hello` asks for, closes those that it may replace.
  void close_superseded(const wire::Hello& hello, const std::string& owner);
  [[noreturn]] void monitor_connections();

  const Settings settings_;
  const ReplicatedTypes types_;
  std::unique_ptr<grpc::Server> server_;
  std::atomic<bool> is_paused_ = false;
  std::atomic<bool> world_has_lobby_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  SharedManifest manifest_;
  std::set<std::string> content_versions_;
  Owners owners_;
  std::map<grpc::ServerContext*, std::shared_ptr<Connection>> connections_;
};
