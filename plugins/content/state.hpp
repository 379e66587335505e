// What the plugin keeps in the world for itself. No other package should rely on it.
#pragma once

#include <cstdint>
#include <holm/declare.hpp>

#include "types.hpp"

struct StoredCollection {
  holm::String name = {};
  holm::String records = {};  ///< A JSON array.
  holm::List<holm::String> ids = {};
  std::uint64_t ids_hash = 0;
};
HOLM_STRUCT(StoredCollection, name, records, ids, ids_hash);

/// The last good content, from which the collections' resources are filled.
struct ContentStore {
  holm::String edition =
      {};  ///< The ContentFiles::edition() that it was read with; empty after a load.
  holm::List<StoredCollection> collections = {};
  holm::List<Action> actions = {};
};
HOLM_RESOURCE(ContentStore, edition, collections, actions);
HOLM_TRANSIENT(ContentStore);

struct ContentAdoption {
  bool is_adopted = false;  ///< The store follows another game's, and no longer the files.
};
HOLM_RESOURCE(ContentAdoption, is_adopted);
HOLM_TRANSIENT(ContentAdoption);

struct Edited {
  holm::String name = {};
  holm::String records = {};
};
HOLM_STRUCT(Edited, name, records);

struct Edit {
  holm::List<Edited> collections = {};
  holm::String edition = {};
};
HOLM_MESSAGE(Edit, collections, edition);

struct Awaited {
  std::uint64_t transaction = 0;
  Applied list = {};
};
HOLM_STRUCT(Awaited, transaction, list);

/// The lists of effects whose transactions have no outcome yet.
struct Underway {
  std::uint64_t begun = 0;  ///< How many lists there have ever been.
  holm::List<Awaited> lists = {};
};
HOLM_RESOURCE(Underway, begun, lists);
