// What the package keeps in the world. docs/network.md describes what others may rely on.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>

/// All in seconds.
struct Options {
  float grace = 5;
  float patience = 30;
  float delay = 0.1F;
};
HOLM_OPTIONS(Options, grace, patience, delay);

// On a server.

struct Visitor {
  holm::String name = {};
  std::uint64_t visit = 0;  ///< Tells one connection from every other.
};
HOLM_STRUCT(Visitor, name, visit);

/// Who is connected. It comes by post.
struct NetLobby {
  holm::List<Visitor> visitors = {};
};
HOLM_RESOURCE(NetLobby, visitors);
HOLM_TRANSIENT(NetLobby);

struct Credential {
  std::uint64_t visit = 0;
  holm::String owner = {};
};
HOLM_STRUCT(Credential, visit, owner);

/// The hash of each visitor's secret. It comes with the lobby.
struct NetCredentials {
  holm::List<Credential> visits = {};
};
HOLM_RESOURCE(NetCredentials, visits);
HOLM_TRANSIENT(NetCredentials);

/// On a character that only one user may play.
struct NetClaim {
  holm::String owner = {};  ///< The hash of that user's secret.
};
HOLM_COMPONENT(NetClaim, owner);

struct Release {
  holm::String name = {};
};
HOLM_MESSAGE(Release, name);

struct Guest {
  holm::String name = {};
  holm::Entity character = {};
  std::uint32_t number = 0;  ///< 0 while the guest is no player.
  bool joining = false;      ///< The roster has not answered yet.
  std::uint64_t visit = 0;   ///< 0 while the guest is not connected.
  std::uint32_t absent_ticks = 0;
  holm::String refusal = {};  ///< Why this visit gets no player.

  [[nodiscard]] bool is_playing() const { return number != 0 && !joining; }
  bool operator==(const Guest&) const = default;
};
HOLM_STRUCT(Guest, name, character, number, joining, visit, absent_ticks, refusal);

/// All who have ever played here.
struct NetGuests {
  holm::List<Guest> guests = {};
};
HOLM_RESOURCE(NetGuests, guests);

struct NetDeeds {
  std::uint64_t visit = 0;
  holm::List<std::uint8_t> deeds = {};  ///< A serialised ClientCommands.
};
HOLM_EVENT(NetDeeds, visit, deeds);

struct NetServer {
  std::uint32_t port = 0;
  std::uint32_t clients = 0;
  std::uint64_t flushes = 0;  ///< Shows whether the world is still the one that clients were sent.
};
HOLM_RESOURCE(NetServer, port, clients, flushes);
HOLM_TRANSIENT(NetServer);

/// Each version of the content that the server has had in this run. A client may join with any of
/// them.
struct NetContentVersions {
  holm::List<holm::String> digests = {};
};
HOLM_RESOURCE(NetContentVersions, digests);
HOLM_TRANSIENT(NetContentVersions);

// On a client.

struct NetId {
  std::uint64_t id = 0;  ///< The entity on the server.
};
HOLM_COMPONENT(NetId, id);

struct NetPacket {
  holm::List<std::uint8_t> update = {};  ///< A serialised Update.
};
HOLM_MESSAGE(NetPacket, update);

struct NetClient {
  bool connected = false;
  holm::String name = {};     ///< As the server has settled it.
  std::uint64_t tick = 0;     ///< The server's, as of the last packet.
  std::uint64_t packets = 0;  ///< Shows whether the world has every packet that the replica has.
};
HOLM_RESOURCE(NetClient, connected, name, tick, packets);
HOLM_TRANSIENT(NetClient);
