#include "tools/editor/server/content/content_api.hpp"

#include "tools/editor/server/content/completion.hpp"
#include "tools/editor/server/content/content_views.hpp"
#include "tools/editor/server/content/record_changes.hpp"
#include "tools/game/text/json_values.hpp"

namespace holm::editor {
namespace {

using tools::list_of;
using tools::object;

const Entry& entry_in(const Catalogue& catalogue, const Request& request) {
  return catalogue.entry(request.text("collection"), request.text("id"));
}

// For a change that rests on what the user has seen of the record.
const Entry& unchanged_entry_in(const Catalogue& catalogue, const Request& request) {
  const Entry& entry = entry_in(catalogue, request);
  if (request.text("version") == Catalogue::version(entry)) return entry;
  throw Conflict(catalogue.layout.shown(entry.parts.front().document->path) +
                 " has changed on disk, and is left as it is");
}

Json::Value outcome(const Workspace& workspace, const Change& change) {
  return object({{"name", change.name},
                 {"collection", change.collection},
                 {"id", change.id_after},
                 {"files", list_of(change.files, [&](const Change::File& file) {
                    return workspace.layout().shown(file.path);
                  })}});
}

Json::Value apply(Workspace& workspace, Change change) {
  Json::Value done = outcome(workspace, change);
  workspace.apply(std::move(change));
  return done;
}

Json::Value revision(Workspace& workspace, const Request& /*request*/) {
  workspace.refresh();
  return workspace.revision();
}

Json::Value game(Workspace& workspace, const Request& /*request*/) { return game_json(workspace); }

Json::Value records(Workspace& workspace, const Request& request) {
  return records_json(workspace.refresh(), {.collection = request.text("collection"),
                                            .words = request.text("search"),
                                            .limit = request.count("limit", SIZE_MAX, SIZE_MAX),
                                            .with_values = request.find("values") != nullptr});
}

Json::Value record(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return record_json(catalogue, entry_in(catalogue, request));
}

Json::Value condition(Workspace& workspace, const Request& request) {
  const content::Content& content = workspace.refresh().content;
  const std::string before = request.text("before");
  const std::string after = request.text("after");
  const auto diagnostic_json = [](const text::Diagnostic& error) {
    return object({{"column", error.place.column}, {"message", error.message()}});
  };
  const auto completion_json = [](const Completion& each) {
    return object({{"label", each.label},
                   {"detail", each.detail},
                   {"before", each.before},
                   {"after", each.after}});
  };
  return object({{"faults", list_of(diagnostics_in(content, before + after), diagnostic_json)},
                 {"completions", list_of(complete(content, before, after), completion_json)}});
}

Json::Value set(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace, set_field(catalogue, unchanged_entry_in(catalogue, request),
                                    request.text("field"), request.find("value")));
}

const Json::Value& path_in(const Request& request) {
  const Json::Value* path = request.find("path");
  return path != nullptr ? *path : Json::Value::nullSingleton();
}

Json::Value item_move(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace, move_item(catalogue, unchanged_entry_in(catalogue, request),
                                    path_in(request), request.count("to", 0, UINT32_MAX)));
}

Json::Value item_remove(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace,
               remove_item(catalogue, unchanged_entry_in(catalogue, request), path_in(request)));
}

Json::Value item_rename(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace, rename_item(catalogue, unchanged_entry_in(catalogue, request),
                                      path_in(request), request.text("to")));
}

Json::Value add(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  const Json::Value* value = request.find("value");
  return apply(workspace,
               add_record(catalogue, catalogue.collection(request.text("collection")),
                          value != nullptr ? *value : Json::Value(), request.text("file")));
}

Json::Value clone(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace,
               clone_record(catalogue, entry_in(catalogue, request), request.text("to")));
}

Json::Value remove(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace, delete_record(catalogue, unchanged_entry_in(catalogue, request)));
}

Json::Value rename(Workspace& workspace, const Request& request) {
  const Catalogue& catalogue = workspace.refresh();
  return apply(workspace,
               rename_record(catalogue, entry_in(catalogue, request), request.text("to")));
}

Json::Value undo(Workspace& workspace, const Request& /*request*/) {
  return outcome(workspace, workspace.undo());
}

Json::Value redo(Workspace& workspace, const Request& /*request*/) {
  return outcome(workspace, workspace.redo());
}

}  // namespace

void add_content_routes(Api& api, Workspace& workspace, std::mutex& mutex) {
  const auto route = [&](Json::Value (*answer)(Workspace&, const Request&)) -> Api::Route {
    return [answer, &workspace, &mutex](const Request& request) {
      const std::scoped_lock lock(mutex);
      return content::canonical_text(answer(workspace, request));
    };
  };
  api.reads.insert({{"revision", route(revision)},
                    {"game", route(game)},
                    {"records", route(records)},
                    {"record", route(record)}});
  // A condition is only read, but may be too long for an address.
  api.writes.insert({{"condition", route(condition)},
                     {"set", route(set)},
                     {"item/move", route(item_move)},
                     {"item/remove", route(item_remove)},
                     {"item/rename", route(item_rename)},
                     {"add", route(add)},
                     {"clone", route(clone)},
                     {"delete", route(remove)},
                     {"rename", route(rename)},
                     {"undo", route(undo)},
                     {"redo", route(redo)}});
}

}  // namespace holm::editor
