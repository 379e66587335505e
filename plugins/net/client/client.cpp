#include "client.hpp"

#include <algorithm>
#include <deps/player.hpp>

#include "command_sender.hpp"
#include "replica.hpp"
#include "server_link.hpp"

namespace {

using Receive = holm::Call<"receive", NetPacket>;

// A package that has restarted gets its private state back this soon.
constexpr double kSecondsBetweenDeliveries = 1;

bool post_update(const wire::Update& update) {
  holm::Posts posts;
  posts.transact(Receive({as_list(update)}));
  return static_cast<bool>(holm::post(posts));
}

struct Client {
  Client(const holm::Plugin& plugin, const Settings& settings, const Options& options)
      : types(replicated_types(plugin)),
        collection_texts(plugin.find_type(kCollectionTexts)),
        interpolator(options.delay * static_cast<double>(plugin.tick_rate())),
        replica(types, interpolator),
        link(settings, std::chrono::duration<double>(options.patience), post_update),
        sender(types, link) {}

  void receive(const NetPacket& packet, const WriteAccess& world, NetClient& state,
               deps::player::JoinedAs& joined_as) {
    wire::Update update;
    if (!parse(packet.update, update)) return resynchronise();
    if (!update.has_player_slot() && !is_in_sync) return;
    if ((!update.has_player_slot() && state.packets != packets) || !replica.apply(update, world))
      return resynchronise();
    is_in_sync = true;
    state.packets = ++packets;
    state.tick = update.tick();
    if (update.has_content() && collection_texts != nullptr) {
      adopt_content(update.content(), *collection_texts, world.commands);
      servers_content = as_collections(update.content().digests());
    }
    if (!update.has_player_slot()) return;
    state.name = update.player_slot().name();
    joined_as.number = update.player_slot().number();
  }

  void set_manifest(SharedManifest manifest) {
    own_content = as_collections(manifest->collections());
    link.set_manifest(std::move(manifest));
  }

  // As after an edit of its own files while it was connecting, or a swap.
  [[nodiscard]] bool has_other_content() const {
    return std::ranges::any_of(own_content, [&](const auto& entry) {
      const auto found = servers_content.find(entry.first);
      return found != servers_content.end() && found->second != entry.second;
    });
  }

  void resynchronise() {
    is_in_sync = false;
    link.reconnect();
  }

  void poll(holm::Context& ctx, NetClient& state, holm::Commands& commands) {
    if (!std::exchange(has_started, true)) link.start(state.name.str());
    if (is_in_sync && (state.packets != packets || has_other_content())) resynchronise();
    const ServerLink::State now = link.state();
    state.connected = now.has_joined && is_in_sync;
    if (now.exit_reason) now.exit_reason->empty() ? ctx.quit() : ctx.quit(*now.exit_reason);

    since_delivery += ctx.dt();
    const bool is_due = since_delivery >= kSecondsBetweenDeliveries;
    if (is_due) since_delivery = 0;
    if (is_in_sync) replica.deliver_private_state(commands, is_due);
  }

  const ReplicatedTypes types;
  const holm::Type* collection_texts;  ///< Null in a game without content.
  Interpolator interpolator;
  Replica replica;
  ServerLink link;
  CommandSender sender;
  Collections own_content;  ///< Digests, as is the next.
  Collections servers_content;
  bool has_started = false;
  bool is_in_sync = false;  ///< The replica and the world have had every update since a snapshot.
  std::uint64_t packets = 0;
  double since_delivery = 0;
};

// Signals go by ticks, so that those which a menu has used are discarded before the server sees
// them.
void declare_tick(holm::Plugin& plugin, Client* client) {
  holm::SystemOptions options{.stage = "input", .attributes = {{"local"}}};
  std::map<const ReplicatedType*, std::size_t> query_indices;
  for (const ReplicatedType& each : client->types) {
    if (each.interpolated.empty()) continue;
    query_indices[&each] = options.queries.size();
    options.queries.push_back(holm::Terms().write(each.name()));
  }
  plugin.system(
      "follow", options,
      [=](holm::Reader<deps::input::Signal> signals, std::span<const holm::UntypedQuery> queries) {
        client->sender.add_signals(signals);
        client->interpolator.advance([&](const ReplicatedType& type, holm::Entity entity) {
          const auto row = queries[query_indices.at(&type)].get(entity);
          return row ? (*row)[0] : holm::Value();
        });
      });
}

}  // namespace

void declare_client(holm::Plugin& plugin, const Settings& settings) {
  static auto* const client = new Client(plugin, settings, plugin.options<Options>());

  declare_manifest(plugin, client->types, [](SharedManifest now, const Collections&) {
    client->set_manifest(std::move(now));
  });
  declare_tick(plugin, client);

  plugin.manual<Receive>(
      client->replica.writing_options(),
      [](const NetPacket& packet, std::span<const holm::UntypedQuery> queries,
         holm::UntypedResources resources, holm::UntypedEvents events, holm::Query<const NetId> ids,
         holm::Commands& commands, holm::Resource<NetClient> state,
         holm::Resource<deps::player::JoinedAs> joined_as) {
        client->receive(packet, {queries, resources, events, ids, commands}, *state, *joined_as);
      });

  holm::SystemOptions poll_options{.tick = holm::Frame(), .stage = "net", .after = {"describe"}};
  for (const ReplicatedType& each : client->types) {
    if (each.route == Route::kRequest) poll_options.receives.push_back(each.name());
  }
  plugin.system("attend", poll_options,
                [](holm::Context& ctx, holm::Resource<NetClient> state, holm::Commands& commands,
                   holm::UntypedEvents requests, holm::Query<const NetId> ids,
                   holm::Resource<const deps::input::FrameInput> inputs,
                   holm::Resource<const deps::player::JoinedAs> joined_as) {
                  client->poll(ctx, *state, commands);
                  deps::input::PlayerInput held;
                  for (const auto& each : inputs->players) {
                    if (each.player == joined_as->number) held = each;
                  }
                  client->sender.add_requests(requests, ids);
                  client->sender.flush(ctx.paused(), held);
                });
}
