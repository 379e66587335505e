#include "server.hpp"

#include <cstdio>
#include <optional>
#include <set>

#include "admission.hpp"
#include "change_reader.hpp"
#include "claims.hpp"
#include "listener.hpp"
#include "types.hpp"

namespace {

constexpr std::chrono::milliseconds kPrivateStatePeriod{100};
// After a restart, the last process may hold the port for a moment.
constexpr std::chrono::seconds kListenRetryTimeout{10};

class Server {
 public:
  Server(const Settings& settings, const ReplicatedTypes& types)
      : address_(settings.serve), types_(types), listener_(settings, types) {}

  Listener& listener() { return listener_; }

  void set_manifest(SharedManifest manifest, Collections texts) {
    content_versions_.insert(manifest->content_digest());
    content_.set(std::move(texts), *manifest);
    listener_.set_content_versions(content_versions_);
    listener_.set_manifest(std::move(manifest));
  }

  /// Both keep the set: the world over a restart of this process, and the process over a reset of
  /// the world.
  void merge_content_versions(NetContentVersions& kept) {
    if (std::ranges::equal(kept.digests, content_versions_)) return;
    for (const holm::String& each : kept.digests) content_versions_.insert(each.str());
    kept.digests = content_versions_;
    listener_.set_content_versions(content_versions_);
  }

  void collect(const ReadAccess& world, const NetServer& state, const NetGuests& guest_list,
               bool owners_changed) {
    const bool is_world_replaced = state.flushes != flushes_;
    if (is_world_replaced) {
      listener_.post_lobby_again();
      sent_.clear();
    }
    ReadScope scope{.everything = is_world_replaced || !encoder_, .owners_changed = owners_changed};
    scope.reads_private_state = scope.everything || Clock::now() >= next_private_read_;
    for (const Guest& guest : guest_list.guests) {
      if (guest.visit == 0 || !guest.is_playing()) continue;
      scope.characters.push_back(guest.character);
      scope.reads_private_state |= !sent_.contains(guest.visit);
    }
    if (scope.reads_private_state) next_private_read_ = Clock::now() + kPrivateStatePeriod;
    changes_.reset();
    if (!scope.characters.empty()) changes_ = read_changes(types_, world, scope);
  }

  void flush(holm::Context& ctx, NetServer& state, const NetGuests& guest_list) {
    if (port_ == 0 && !open(ctx, state.port)) return;
    listener_.set_paused(ctx.paused());
    Deltas deltas;
    if (!changes_) {
      encoder_.reset();
    } else {
      if (!encoder_) encoder_.emplace();
      deltas = encoder_->advance(std::move(*changes_));
      changes_.reset();
    }

    const auto clients = listener_.admitted();
    std::map<std::uint64_t, SentState> sent;
    bool may_snapshot = true;  // One in a frame keeps frames short when many join at once.
    for (const auto& client : clients) {
      const auto guest = std::ranges::find(guest_list.guests, client->visit(), &Guest::visit);
      if (guest == guest_list.guests.end()) continue;
      if (!guest->refusal.empty())
        client->close(wire::Disconnect::KIND_REFUSED, guest->refusal.str());
      if (!guest->is_playing() || !encoder_) continue;

      const SentState now{guest->character, ctx.tick(), ctx.paused()};
      wire::Update update;
      update.set_tick(now.tick);
      update.set_paused(now.is_paused);
      const auto before = sent_.find(client->visit());
      if (before != sent_.end() && before->second.character == now.character) {
        update.set_changes(deltas[kEveryone] + deltas[now.character]);
        content_.add_to(update, client->collections());
        if (!update.changes().empty() || update.has_content() || before->second != now)
          client->send(std::move(update));
      } else if (std::exchange(may_snapshot, false)) {
        update.set_changes(encoder_->snapshot_for(now.character));
        update.mutable_player_slot()->set_number(guest->number);
        update.mutable_player_slot()->set_name(client->name());
        content_.add_to(update, client->collections());
        client->send(std::move(update));
      } else {
        continue;
      }
      sent[client->visit()] = now;
    }
    sent_ = std::move(sent);
    state = {port_, static_cast<std::uint32_t>(clients.size()), ++flushes_};
  }

 private:
  struct SentState {
    holm::Entity character;
    std::uint64_t tick = 0;
    bool is_paused = false;

    bool operator==(const SentState&) const = default;
  };

  bool open(holm::Context& ctx, std::uint32_t previous_port) {
    const std::string host = address_.substr(0, address_.rfind(':') + 1);
    port_ = listener_.listen(previous_port != 0 ? host + std::to_string(previous_port) : address_);
    if (port_ != 0) {
      std::printf("serving on %s%u\n", host.c_str(), port_);
    } else if (previous_port == 0 || Clock::now() > start_time_ + kListenRetryTimeout) {
      ctx.quit("cannot listen on " + address_ +
               "; another program has the port, or the address is not this machine's");
    }
    return port_ != 0;
  }

  const std::string address_;
  const ReplicatedTypes types_;
  const Clock::time_point start_time_ = Clock::now();
  Listener listener_;
  ContentFeed content_;
  std::set<std::string> content_versions_;
  std::uint32_t port_ = 0;
  std::uint64_t flushes_ = 0;
  Clock::time_point next_private_read_;
  std::optional<std::vector<TypeChanges>> changes_;
  std::optional<DeltaEncoder> encoder_;  ///< Only while there is a client to send to.
  /// The visits that are up to date with the encoder's baseline.
  std::map<std::uint64_t, SentState> sent_;
};

}  // namespace

void declare_server(holm::Plugin& plugin, const Settings& settings) {
  using deps::player::Player;
  const ReplicatedTypes types = replicated_types(plugin);
  static auto* const server = new Server(settings, types);

  declare_admission(plugin, types);
  declare_manifest(plugin, types, [](SharedManifest now, Collections texts) {
    server->set_manifest(std::move(now), std::move(texts));
  });
  declare_claims(plugin, [](Owners now) { server->listener().set_owners(std::move(now)); });

  holm::SystemOptions reading = reading_options(types);
  reading.after = {"describe"};
  plugin.system(
      "collect", reading,
      [](std::span<const holm::UntypedQuery> queries, holm::UntypedResources resources,
         holm::UntypedEvents events, holm::UntypedAsks asks,
         holm::Query<holm::With<Player>> players, holm::Query<const holm::Parent> parents,
         holm::Query<holm::Changed<Player>> new_players, holm::Removed<Player> old_players,
         holm::Query<holm::Changed<holm::Parent>> reparented, holm::Removed<holm::Parent> orphans,
         holm::Resource<const NetServer> state, holm::Resource<const NetGuests> guest_list) {
        server->collect({queries, resources, events, asks, players, parents}, *state, *guest_list,
                        !new_players.empty() || !old_players.empty() || !reparented.empty() ||
                            !orphans.empty());
      });
  plugin.system("flush", {.tick = holm::Frame(), .stage = "net", .after = {"collect"}},
                [](holm::Context& ctx, holm::Resource<NetServer> state,
                   holm::Resource<const NetGuests> guest_list,
                   holm::Resource<NetContentVersions> content_versions) {
                  server->merge_content_versions(*content_versions);
                  server->flush(ctx, *state, *guest_list);
                });
  plugin.dispose([] { server->listener().end_game(); });
}
