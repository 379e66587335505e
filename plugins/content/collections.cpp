#include "collections.hpp"

#include <cstdio>
#include <holm/holm.hpp>
#include <set>

#include "effect_lists.hpp"
#include "holm/layout/random.hpp"
#include "id_changes.hpp"
#include "libs/content/documents/document_cache.hpp"
#include "reloader.hpp"
#include "stored_ids.hpp"

namespace content = holm::content;

namespace {

using Reload = holm::Call<"reload", Edit>;

Texts texts_in(const ContentStore& store) {
  Texts texts;
  for (const StoredCollection& each : store.collections)
    texts[each.name.str()] = each.records.str();
  return texts;
}

StoredCollection store_collection(const std::string& name, const std::string& text,
                                  const Json::Value& records) {
  std::vector<holm::String> ids;
  std::uint64_t hash = 1;
  for (const Json::Value& record : records) {
    const std::string id = record["id"].asString();
    ids.emplace_back(id);
    hash = holm::layout::scramble(hash ^ std::hash<std::string>()(id));
  }
  return {name, text, ids, hash};
}

holm::List<Action> actions_from(const content::Schemas& schemas, const Json::Value& records) {
  std::vector<Action> actions;
  for (const Json::Value& record : records) {
    actions.push_back({record["id"].asString(), record["group"].asString(),
                       record["text"].asString(), record["condition"].asString(),
                       effects_from(schemas, record["effects"]), record["order"].asInt()});
  }
  return actions;
}

void fill_records(const ValueWriter& writer, const holm::Value& resource,
                  const content::Shape& shape, const Json::Value& records) {
  auto record = records.begin();
  resource["records"].set_list(records.size(), [&](std::size_t, const holm::Value& target) {
    target["id"].set_text((*record)["id"].asString());
    writer.fill_fields(target, shape, *record++);
  });
}

/// One run that puts content in the world.
struct CollectionWriter {
  const ContentFiles& content_files;
  RecordIndex& index;
  ContentStore& store;
  holm::UntypedResources resources;  ///< First each collection, followed by its extensions.
  holm::Writer<Loaded> loaded;

  /// Returns the collections that differ from before.
  [[nodiscard]] std::set<std::string> put(const Texts& texts) const {
    const ContentStore before = store.edition == content_files.edition() ? store : ContentStore();
    std::map<std::string, Json::Value> parsed;
    std::set<std::string> changed;
    std::vector<StoredCollection> collections;
    bool have_moved = false;
    for (const auto& [name, text] : texts) {
      const StoredCollection old = before.collections[name];
      if (old.records == text) {
        collections.push_back(old);
        continue;
      }
      changed.insert(name);
      collections.push_back(store_collection(name, text, parsed[name] = parse(text)));
      have_moved |= collections.back().ids_hash != old.ids_hash;
    }
    store.edition = content_files.edition();
    store.collections = collections;
    if (changed.contains("actions"))
      store.actions = actions_from(content_files.schemas(), parsed["actions"]);
    // Any collection may refer to a record that now has another index.
    for (const auto& [name, text] : texts) {
      if (have_moved && !changed.contains(name)) parsed[name] = parse(text);
    }
    fill(parsed);
    return changed;
  }

  void fill(const std::map<std::string, Json::Value>& parsed) const {
    const ValueWriter writer{content_files.schemas(), store, index};
    std::size_t place = 0;
    for (const content::Collection& collection : content_files.schemas().collections) {
      const std::span parts = resources.subspan(place, 1 + collection.extensions.size());
      place += parts.size();
      const auto records = parsed.find(collection.name);
      if (records == parsed.end()) continue;
      for (std::size_t i = 0; i < parts.size(); ++i) {
        fill_records(writer, parts[i],
                     i == 0 ? collection.shape : collection.extensions[i - 1].shape,
                     records->second);
      }
      loaded.send({collection.name});
    }
  }
};

holm::SystemOptions writing_collections(const holm::Plugin& plugin,
                                        const content::Schemas& schemas) {
  holm::SystemOptions options{.attributes = {{"local"}}};
  const auto add = [&](const holm::Type& type) {
    options.resources.push_back({std::string(type.name), holm::Access::kWrite});
  };
  for (const content::Collection& collection : schemas.collections) {
    add(type_for(plugin, "collection", collection.name));
    for (const content::Extension& extension : collection.extensions) {
      add(type_for(plugin, "collection", collection.name, extension.package));
    }
  }
  return options;
}

content::History history_of_scenes(const ContentFiles& content_files) {
  content::DocumentCache files(content_files.copy());
  holm::text::Diagnostics ignored;
  return content::read_history(files, ignored);
}

void declare_sharing(holm::Plugin& plugin, const ContentFiles& content_files, RecordIndex& index) {
  plugin.manual<holm::Call<"share", void, CollectionTexts>>(
      [](holm::Resource<const ContentStore> store) {
        std::vector<CollectionText> texts;
        for (const StoredCollection& each : store->collections) {
          if (each.name.view() != kHistory) texts.push_back({each.name, each.records});
        }
        return CollectionTexts{texts};
      });

  // No ids are renamed here: the game that shares does that, in the state that it replicates.
  plugin.manual<holm::Call<"adopt", CollectionTexts>>(
      writing_collections(plugin, content_files.schemas()),
      [&](const CollectionTexts& given, holm::Context& ctx, holm::Resource<ContentStore> store,
          holm::Resource<ContentAdoption> adoption, holm::UntypedResources resources,
          holm::Writer<Loaded> loaded) {
        if (store->edition != content_files.edition()) ctx.refuse("the content is not loaded yet");
        adoption->is_adopted = true;
        Texts texts = texts_in(*store);
        for (const CollectionText& each : given.collections) {
          if (content_files.schemas().collection(each.name) != nullptr)
            texts[each.name.str()] = each.records.str();
        }
        try {
          for (const std::string& name :
               CollectionWriter{content_files, index, *store, resources, loaded}.put(texts))
            std::printf("took %s from the server\n", name.c_str());
        } catch (const std::exception& error) {
          ctx.quit(std::string("the server's content does not fit this game's schemas (") +
                   error.what() + "); get the server's version of the game");
        }
      });
}

}  // namespace

void declare_collections(holm::Plugin& plugin, const ContentFiles& content_files,
                         RecordIndex& index, bool watches) {
  // Never destroyed, since its thread outlives main().
  static Reloader& reloader = *new Reloader(content_files);
  static const StoredIds stored_ids(plugin, content_files.schemas());
  // That of a loaded world, until it has a store.
  static std::string saved_history;
  static const auto history_of_world = [](const ContentStore& store) {
    const StoredCollection* history = store.collections.find(kHistory);
    return history != nullptr ? history->records.str() : saved_history;
  };
  holm::SystemOptions options = writing_collections(plugin, content_files.schemas());
  stored_ids.add_access(options);

  plugin.create([&content_files, watches](holm::Resource<const ContentStore> store) {
    if (store->edition == content_files.edition()) {
      reloader.set_current(std::make_shared<const Texts>(texts_in(*store)));
    }
    if (watches) reloader.watch();
  });
  // The process stays, so a new world gets the last good content whatever the files now hold.
  plugin.reset([] {});
  plugin.start(options, [&](holm::Resource<ContentStore> store, holm::UntypedResources resources,
                            std::span<const holm::UntypedQuery> queries,
                            holm::Writer<Loaded> loaded) {
    std::ignore =
        CollectionWriter{content_files, index, *store, resources, loaded}.put(*reloader.current());
    if (const auto new_id = changes_since(history_of_scenes(content_files), *store, index))
      stored_ids.change(new_id, queries, resources);
  });

  // A save has the renames that its ids have followed. As private state they are in no hash. A post
  // applies before the next tick, and also while the game is paused.
  plugin.save([](holm::Resource<const ContentStore> store) {
    return content::history_text(history_in(history_of_world(*store)));
  });
  plugin.load([&content_files](std::string_view history, holm::Resource<const ContentStore> store) {
    saved_history = history;
    if (store->edition == content_files.edition()) return;
    std::ignore = reloader.current();  // A swap must not leave the world without content.
    holm::Posts posts;
    posts.transact(Reload(Edit()));
    holm::post(posts);
  });

  plugin.manual<Reload>(
      options, [&](const Edit& edit, holm::Context& ctx, holm::Resource<ContentStore> store,
                   holm::Resource<const ContentAdoption> adoption, holm::UntypedResources resources,
                   std::span<const holm::UntypedQuery> queries, holm::Writer<Loaded> loaded) {
        if (!edit.collections.empty() && edit.edition != content_files.edition()) {
          ctx.refuse("the edit was made for other schemas");
        }
        const bool is_filled = store->edition == content_files.edition();
        if (is_filled && adoption->is_adopted) return;
        const content::History before = history_in(history_of_world(*store));
        Texts texts = is_filled ? texts_in(*store) : *reloader.current();
        for (const Edited& each : edit.collections) texts[each.name.str()] = each.records.str();
        for (const std::string& name :
             CollectionWriter{content_files, index, *store, resources, loaded}.put(texts)) {
          if (is_filled) std::printf("reloaded %s\n", name.c_str());
        }
        const content::NewId new_id = changes_since(before, *store, index);
        if (new_id && !adoption->is_adopted) stored_ids.change(new_id, queries, resources);
        reloader.set_current(std::make_shared<const Texts>(std::move(texts)));
      });
  declare_sharing(plugin, content_files, index);
}
