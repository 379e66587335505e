#include "gate.hpp"

#include <openssl/crypto.h>

#include <cstdio>
#include <holm/holm.hpp>
#include <thread>

#include "player_name.hpp"
#include "types.hpp"

namespace {

constexpr std::size_t kMostConnections = 256;
constexpr std::size_t kMostBufferedBytes = 256 << 20;
constexpr std::chrono::milliseconds kHousekeepingPeriod{20};
constexpr int kPeriodsForFarewells = 25;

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

int Gate::listen(const std::string& address) {
  grpc::ResourceQuota quota;
  quota.Resize(kMostBufferedBytes).SetMaxThreads(2 * kMostConnections);
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, server_credentials(settings_), &port)
      .RegisterService(this)
      .SetResourceQuota(quota)
      .SetMaxReceiveMessageSize(kLargestDeeds)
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
  std::thread([this] { keep_house(); }).detach();
  return port;
}

void Gate::end_game() {
  for (int period = 0; period < kPeriodsForFarewells; ++period) {
    {
      const std::lock_guard lock(mutex_);
      if (connections_.empty()) return;
      for (const auto& entry : connections_)
        entry.second->close(wire::Farewell::KIND_GAME_ENDED, "the server has ended the game");
    }
    std::this_thread::sleep_for(kHousekeepingPeriod);
  }
}

void Gate::set_manifest(SharedManifest manifest) {
  const std::lock_guard lock(mutex_);
  manifest_ = std::move(manifest);
}

std::vector<std::shared_ptr<Connection>> Gate::admitted() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Connection>> all;
  for (const auto& entry : connections_) {
    if (entry.second->is_admitted()) all.push_back(entry.second);
  }
  return all;
}

grpc::Status Gate::Play(grpc::ServerContext* context, Stream* stream) {
  const auto client = std::make_shared<Connection>();
  {
    const std::lock_guard lock(mutex_);
    if (connections_.size() >= kMostConnections)
      return {grpc::RESOURCE_EXHAUSTED, "the server has too many connections"};
    connections_[context] = client;
  }
  std::thread writer([&] { client->outbox().write_to(*stream); });
  converse(*client, *stream);
  writer.join();
  const std::lock_guard lock(mutex_);
  connections_.erase(context);
  return grpc::Status::OK;
}

void Gate::converse(Connection& client, Stream& stream) {
  wire::FromClient message;
  if (stream.Read(&message)) greet(client, message.hello());
  while (client.is_admitted() && stream.Read(&message)) {
    const std::string objection = message.has_deeds() ? client.objection(message.deeds(), types_)
                                                      : "it has sent a malformed message";
    if (!objection.empty()) return client.close(wire::Farewell::KIND_DROPPED, objection);
    if (!is_paused_) holm::post(NetDeeds{client.visit(), as_list(message.deeds())});
  }
  // gRPC does not tell these apart.
  client.close(wire::Farewell::KIND_DROPPED, "it has gone, or has sent what cannot be read");
}

void Gate::greet(Connection& client, const wire::Hello& hello) {
  const auto refuse = [&](const std::string& why, const wire::Manifest* manifest = nullptr) {
    client.close(wire::Farewell::KIND_REFUSED, why, manifest);
  };
  if (!is_same_secret(hello.token(), settings_.token))
    return refuse("the join token is wrong; give --token-file the same text as the server");
  if (!is_player_name(hello.name())) return refuse(kNameRule);

  const std::lock_guard lock(mutex_);
  if (hello.types() != manifest_->types_digest() ||
      (!hello.returning() && hello.content() != manifest_->content_digest()))
    return refuse("it has another version of the game", manifest_.get());
  for (const auto& [context, other] : connections_) {
    if (other->is_admitted() && other->session() == hello.session())
      other->close(wire::Farewell::KIND_DROPPED, "it has connected again");
  }
  std::string name = hello.name();
  for (int n = 2; hello.any_name() && is_in_use(name); ++n)
    name = hello.name() + " " + std::to_string(n);
  if (is_in_use(name)) return refuse(name + " is playing already; choose another --name");
  std::printf("%s is connected\n", name.c_str());
  client.welcome(name, hello.session());
}

bool Gate::is_in_use(const std::string& name) const {
  return std::ranges::any_of(connections_, [&](const auto& entry) {
    return entry.second->is_admitted() && entry.second->name() == name;
  });
}

// One thread posts the lobby, so an older one cannot overtake a newer.
void Gate::keep_house() {
  std::map<std::uint64_t, std::string> posted;
  for (;; std::this_thread::sleep_for(kHousekeepingPeriod)) {
    std::map<std::uint64_t, std::string> present;
    {
      const std::lock_guard lock(mutex_);
      for (const auto& [context, client] : connections_) {
        if (client->is_overdue()) context->TryCancel();
        if (client->is_admitted()) present[client->visit()] = client->name();
      }
    }
    if (world_has_lobby_.exchange(true) && present == posted) continue;
    std::vector<Visitor> visitors;
    visitors.reserve(present.size());
    for (const auto& [visit, name] : present) visitors.push_back({name, visit});
    if (!holm::post(holm::Posts().set(NetLobby{visitors}))) post_lobby_again();
    posted = std::move(present);
  }
}
