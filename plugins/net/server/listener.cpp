#include "listener.hpp"

#include <openssl/crypto.h>

#include <cstdio>
#include <holm/holm.hpp>
#include <thread>

#include "character_names.hpp"
#include "libs/text/player_name.hpp"
#include "secret.hpp"
#include "types.hpp"

namespace {

constexpr std::size_t kMaxConnections = 256;
constexpr std::size_t kMaxBufferedBytes = 256 << 20;
constexpr std::chrono::milliseconds kMonitorPeriod{20};
constexpr int kPeriodsToDisconnect = 25;
constexpr std::chrono::milliseconds kProbeTimeout{kKeepaliveMilliseconds};

std::shared_ptr<grpc::ServerCredentials> server_credentials(const Settings& settings) {
  if (settings.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({settings.key, settings.certificate});
  return grpc::SslServerCredentials(tls);
}

bool is_same_secret(const std::string& a, const std::string& b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

int Listener::listen(const std::string& address) {
  grpc::ResourceQuota quota;
  quota.Resize(kMaxBufferedBytes).SetMaxThreads(2 * kMaxConnections);
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, server_credentials(settings_), &port)
      .RegisterService(this)
      .SetResourceQuota(quota)
      .SetMaxReceiveMessageSize(kMaxCommandBytes)
      .AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0)
      .AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 1)
      .AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kKeepaliveMilliseconds)
      .AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds)
      .AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMilliseconds)
      .AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0)
      .AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                          kKeepaliveMilliseconds / 2);
  // A small message could unpack to a huge one.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false)
      .SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  server_ = builder.BuildAndStart();
  if (!server_) return 0;
  std::thread([this] { monitor_connections(); }).detach();
  return port;
}

void Listener::end_game() {
  for (int period = 0; period < kPeriodsToDisconnect; ++period) {
    {
      const std::lock_guard lock(mutex_);
      if (connections_.empty()) return;
      for (const auto& entry : connections_)
        entry.second->close(wire::Disconnect::KIND_GAME_ENDED, "the server has ended the game");
    }
    std::this_thread::sleep_for(kMonitorPeriod);
  }
}

void Listener::set_manifest(SharedManifest manifest) {
  const std::lock_guard lock(mutex_);
  manifest_ = std::move(manifest);
}

void Listener::set_content_versions(std::set<std::string> content_versions) {
  const std::lock_guard lock(mutex_);
  content_versions_ = std::move(content_versions);
}

void Listener::set_owners(Owners owners) {
  const std::lock_guard lock(mutex_);
  owners_ = std::move(owners);
}

std::vector<std::shared_ptr<Connection>> Listener::admitted() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Connection>> all;
  for (const auto& entry : connections_) {
    if (entry.second->is_admitted()) all.push_back(entry.second);
  }
  return all;
}

grpc::Status Listener::Play(grpc::ServerContext* context, Stream* stream) {
  const auto client = std::make_shared<Connection>();
  {
    const std::lock_guard lock(mutex_);
    if (connections_.size() >= kMaxConnections)
      return {grpc::RESOURCE_EXHAUSTED, "the server has too many connections"};
    connections_[context] = client;
  }
  std::thread writer([&] { client->outbox().write_to(*stream); });
  read_messages(*client, *stream);
  writer.join();
  const std::lock_guard lock(mutex_);
  connections_.erase(context);
  return grpc::Status::OK;
}

void Listener::read_messages(Connection& client, Stream& stream) {
  wire::FromClient message;
  if (stream.Read(&message)) handshake(client, message.hello());
  while (client.is_admitted() && stream.Read(&message)) {
    const std::string error = message.has_commands()
                                  ? client.check_commands(message.commands(), types_)
                                  : "it has sent a malformed message";
    if (!error.empty()) return client.close(wire::Disconnect::KIND_DROPPED, error);
    if (!is_paused_ && !message.commands().commands().empty())
      holm::post(NetDeeds{client.visit(), as_list(message.commands())});
  }
  // gRPC does not tell these apart.
  client.close(wire::Disconnect::KIND_DROPPED, "it has gone, or has sent what cannot be read");
}

void Listener::handshake(Connection& client, const wire::Hello& hello) {
  const auto refuse = [&](const std::string& why, const wire::Manifest* manifest = nullptr) {
    client.close(wire::Disconnect::KIND_REFUSED, why, manifest);
  };
  if (!is_same_secret(hello.token(), settings_.token))
    return refuse("the join token is wrong; give --token-file the same text as the server");
  if (!holm::text::is_player_name(hello.name())) return refuse(holm::text::kPlayerNameRule);

  std::unique_lock lock(mutex_);
  if (hello.types() != manifest_->types_digest() ||
      (!hello.returning() && !content_versions_.contains(hello.content())))
    return refuse("it has another version of the game", manifest_.get());
  lock.unlock();

  const std::string owner = hash_secret(hello.secret());
  client.clear_deadline();
  close_superseded(hello, owner);

  lock.lock();
  std::set<std::string> in_use;
  for (const auto& [context, other] : connections_) {
    if (other->is_admitted()) in_use.insert(other->name());
  }
  const std::string name =
      hello.any_name() ? choose_name(hello.name(), owner, owners_, in_use) : hello.name();
  if (in_use.contains(name)) return refuse(name + " is playing already; choose another --name");
  if (owners_.contains(name) && owners_.at(name) != owner) return refuse(claimed_name_error(name));
  std::printf("%s is connected\n", name.c_str());
  client.admit(name, owner, hello);
}

// A user who starts a run with a --name means to play that character there. Without one, it may be
// a second window, and a run that connects again by itself may be one that was given up. Those two
// replace only a connection that has died.
void Listener::close_superseded(const wire::Hello& hello, const std::string& owner) {
  std::map<std::shared_ptr<Connection>, std::uint64_t> silent;
  for (const auto& other : admitted()) {
    if (other->owner() != owner) continue;
    const bool is_wanted =
        !owner.empty() && (hello.any_name() ? is_login_name(hello.name(), other->name())
                                            : hello.name() == other->name());
    if (other->session() == hello.session()) {
      other->close(wire::Disconnect::KIND_DROPPED, "it has connected again");
    } else if (is_wanted && !hello.any_name() && !hello.returning()) {
      other->close(wire::Disconnect::KIND_REFUSED, "its player has joined again in another run");
    } else if (is_wanted) {
      silent[other] = other->messages();
      other->probe();
    }
  }
  for (const auto end = Clock::now() + kProbeTimeout; !silent.empty() && Clock::now() < end;) {
    std::this_thread::sleep_for(kMonitorPeriod);
    std::erase_if(silent, [](const auto& entry) {
      return !entry.first->is_admitted() || entry.first->messages() != entry.second;
    });
  }
  for (const auto& entry : silent)
    entry.first->close(wire::Disconnect::KIND_DROPPED, "it does not answer");
}

// One thread posts the lobby, so an older one cannot overtake a newer.
void Listener::monitor_connections() {
  using Present = std::map<std::uint64_t, std::shared_ptr<Connection>>;
  Present posted;
  for (;; std::this_thread::sleep_for(kMonitorPeriod)) {
    Present present;
    {
      const std::lock_guard lock(mutex_);
      for (const auto& [context, client] : connections_) {
        if (client->is_overdue()) context->TryCancel();
        if (client->is_admitted()) present[client->visit()] = client;
      }
    }
    if (world_has_lobby_.exchange(true) && present == posted) continue;
    std::vector<Visitor> visitors;
    std::vector<Credential> credentials;
    visitors.reserve(present.size());
    credentials.reserve(present.size());
    for (const auto& [visit, client] : present) {
      visitors.push_back({client->name(), visit});
      credentials.push_back({visit, client->owner()});
    }
    if (!holm::post(holm::Posts().set(NetLobby{visitors}).set(NetCredentials{credentials})))
      post_lobby_again();
    posted = std::move(present);
  }
}
