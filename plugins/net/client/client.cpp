#include "client.hpp"

#include <algorithm>
#include <deps/player.hpp>

#include "command_sender.hpp"
#include "server_link.hpp"
#include "replica.hpp"

namespace {

using Receive = holm::Call<"receive", NetPacket>;

// A package that has restarted gets its private state back this soon.
constexpr double kSecondsBetweenHandovers = 1;

bool post_update(const wire::Update& update) {
  holm::Posts posts;
  posts.transact(Receive({as_list(update)}));
  return static_cast<bool>(holm::post(posts));
}

struct Client {
  Client(const holm::Plugin& plugin, const Settings& settings, const Options& options)
      : types(replicated_types(plugin)),
        collection_texts(plugin.find_type(kCollectionTexts)),
        motion(options.delay * static_cast<double>(plugin.tick_rate())),
        replica(types, motion),
        link(settings, std::chrono::duration<double>(options.patience), post_update),
        courier(types, link) {}

  void receive(const NetPacket& packet, const Writable& world, NetClient& state,
               deps::player::JoinedAs& joined_as) {
    wire::Update update;
    if (!parse(packet.update, update)) return lose_track();
    if (!update.has_seat() && !is_on_track) return;
    if ((!update.has_seat() && state.packets != packets) || !replica.apply(update, world))
      return lose_track();
    is_on_track = true;
    state.packets = ++packets;
    state.tick = update.tick();
    if (update.has_content() && collection_texts != nullptr) {
      adopt_content(update.content(), *collection_texts, world.commands);
      servers_content = as_collections(update.content().digests());
    }
    if (!update.has_seat()) return;
    state.name = update.seat().name();
    joined_as.number = update.seat().number();
  }

  void describe(SharedManifest manifest) {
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

  void lose_track() {
    is_on_track = false;
    link.begin_again();
  }

  void attend(holm::Context& ctx, NetClient& state, holm::Commands& commands) {
    if (!std::exchange(has_started, true)) link.start(state.name.str());
    if (is_on_track && (state.packets != packets || has_other_content())) lose_track();
    const Link::State now = link.state();
    state.connected = now.is_seated && is_on_track;
    if (now.ending) now.ending->empty() ? ctx.quit() : ctx.quit(*now.ending);

    since_handover += ctx.dt();
    const bool is_due = since_handover >= kSecondsBetweenHandovers;
    if (is_due) since_handover = 0;
    if (is_on_track) replica.hand_over(commands, is_due);
  }

  const Replicateds types;
  const holm::Type* collection_texts;  ///< Null in a game without content.
  Motion motion;
  Replica replica;
  Link link;
  Courier courier;
  Collections own_content;  ///< Digests, as is the next.
  Collections servers_content;
  bool has_started = false;
  bool is_on_track = false;  ///< The replica and the world have had every update since a snapshot.
  std::uint64_t packets = 0;
  double since_handover = 0;
};

// Signals go by ticks, so that those which a menu has used are discarded before the server sees
// them.
void declare_tick(holm::Plugin& plugin, Client* client) {
  holm::SystemOptions options{.stage = "input", .attributes = {{"local"}}};
  std::map<const Replicated*, std::size_t> places;
  for (const Replicated& each : client->types) {
    if (each.glides.empty()) continue;
    places[&each] = options.queries.size();
    options.queries.push_back(holm::Terms().write(each.name()));
  }
  plugin.system(
      "follow", options,
      [=](holm::Reader<deps::input::Signal> signals, std::span<const holm::UntypedQuery> queries) {
        client->courier.add_signals(signals);
        client->motion.advance([&](const Replicated& type, holm::Entity entity) {
          const auto row = queries[places.at(&type)].get(entity);
          return row ? (*row)[0] : holm::Value();
        });
      });
}

}  // namespace

void declare_client(holm::Plugin& plugin, const Settings& settings) {
  static auto* const client = new Client(plugin, settings, plugin.options<Options>());

  declare_manifest(plugin, client->types, [](SharedManifest now, const Collections&) {
    client->describe(std::move(now));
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

  holm::SystemOptions attending{.tick = holm::Frame(), .stage = "net", .after = {"describe"}};
  for (const Replicated& each : client->types) {
    if (each.route == Route::kRequest) attending.receives.push_back(each.name());
  }
  plugin.system("attend", attending,
                [](holm::Context& ctx, holm::Resource<NetClient> state, holm::Commands& commands,
                   holm::UntypedEvents requests, holm::Query<const NetId> ids,
                   holm::Resource<const deps::input::FrameInput> inputs,
                   holm::Resource<const deps::player::JoinedAs> joined_as) {
                  client->attend(ctx, *state, commands);
                  deps::input::PlayerInput held;
                  for (const auto& each : inputs->players) {
                    if (each.player == joined_as->number) held = each;
                  }
                  client->courier.add_requests(requests, ids);
                  client->courier.dispatch(ctx.paused(), held);
                });
}
