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

constexpr std::chrono::milliseconds kHookPeriod{100};
// After a restart, the last process may hold the port for a moment.
constexpr std::chrono::seconds kListenRetryTimeout{10};

class Server {
 public:
  Server(const Settings& settings, const ReplicatedTypes& types)
      : address_(settings.serve), types_(types), listener_(settings, types) {}

  Listener& listener() { return listener_; }

  void describe(SharedManifest manifest, Collections texts) {
    editions_.insert(manifest->content_digest());
    content_.set(std::move(texts), *manifest);
    listener_.set_editions(editions_);
    listener_.set_manifest(std::move(manifest));
  }

  /// The world's outlast a restart of this process, and the process's a reset of the world.
  void merge_editions(NetEditions& kept) {
    if (std::ranges::equal(kept.digests, editions_)) return;
    for (const holm::String& each : kept.digests) editions_.insert(each.str());
    kept.digests = editions_;
    listener_.set_editions(editions_);
  }

  void collect(const ReadAccess& world, const NetServer& state, const NetGuests& known,
               bool owners_changed) {
    const bool is_another_world = state.flushes != flushes_;
    if (is_another_world) {
      listener_.post_lobby_again();
      sent_.clear();
    }
    ReadScope scope{.everything = is_another_world || !encoder_, .owners_changed = owners_changed};
    scope.asks_hooks = scope.everything || Clock::now() >= next_hooks_;
    for (const Guest& guest : known.guests) {
      if (guest.visit == 0 || !guest.is_playing()) continue;
      scope.characters.push_back(guest.character);
      scope.asks_hooks |= !sent_.contains(guest.visit);
    }
    if (scope.asks_hooks) next_hooks_ = Clock::now() + kHookPeriod;
    changes_.reset();
    if (!scope.characters.empty()) changes_ = read_changes(types_, world, scope);
  }

  void flush(holm::Context& ctx, NetServer& state, const NetGuests& known) {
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
      const auto guest = std::ranges::find(known.guests, client->visit(), &Guest::visit);
      if (guest == known.guests.end()) continue;
      if (!guest->refusal.empty())
        client->close(wire::Farewell::KIND_REFUSED, guest->refusal.str());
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
        update.mutable_seat()->set_number(guest->number);
        update.mutable_seat()->set_name(client->name());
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

  bool open(holm::Context& ctx, std::uint32_t former_port) {
    const std::string host = address_.substr(0, address_.rfind(':') + 1);
    port_ = listener_.listen(former_port != 0 ? host + std::to_string(former_port) : address_);
    if (port_ != 0) {
      std::printf("serving on %s%u\n", host.c_str(), port_);
    } else if (former_port == 0 || Clock::now() > began_ + kListenRetryTimeout) {
      ctx.quit("cannot listen on " + address_ +
               "; another program has the port, or the address is not this machine's");
    }
    return port_ != 0;
  }

  const std::string address_;
  const ReplicatedTypes types_;
  const Clock::time_point began_ = Clock::now();
  Listener listener_;
  ContentFeed content_;
  std::set<std::string> editions_;
  std::uint32_t port_ = 0;
  std::uint64_t flushes_ = 0;
  Clock::time_point next_hooks_;
  std::optional<std::vector<TypeChanges>> changes_;
  std::optional<DeltaEncoder> encoder_;  ///< Only while there is a client to send to.
  std::map<std::uint64_t, SentState>
      sent_;  ///< The visits that are up to date with the encoder's baseline.
};

}  // namespace

void declare_server(holm::Plugin& plugin, const Settings& settings) {
  using deps::player::Player;
  const ReplicatedTypes types = replicated_types(plugin);
  static auto* const server = new Server(settings, types);

  declare_admission(plugin, types);
  declare_manifest(plugin, types, [](SharedManifest now, Collections texts) {
    server->describe(std::move(now), std::move(texts));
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
         holm::Resource<const NetServer> state, holm::Resource<const NetGuests> known) {
        server->collect({queries, resources, events, asks, players, parents}, *state, *known,
                        !new_players.empty() || !old_players.empty() || !reparented.empty() ||
                            !orphans.empty());
      });
  plugin.system("flush", {.tick = holm::Frame(), .stage = "net", .after = {"collect"}},
                [](holm::Context& ctx, holm::Resource<NetServer> state,
                   holm::Resource<const NetGuests> known, holm::Resource<NetEditions> editions) {
                  server->merge_editions(*editions);
                  server->flush(ctx, *state, *known);
                });
  plugin.dispose([] { server->listener().end_game(); });
}
