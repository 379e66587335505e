#include "libs/content/rename/rename.hpp"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/records/collections.hpp"
#include "libs/content/rename/journal.hpp"
#include "libs/content/rename/respelling.hpp"
#include "libs/content/text_library.hpp"
#include "libs/text/spell_checker.hpp"

namespace holm::content {
namespace {

void throw_if_errors(const Diagnostics& diagnostics, const std::string& why) {
  if (diagnostics.error_count() > 0)
    throw RewriteError(absl::StrCat(diagnostics.report(), "\n", why));
}

const Record& find_record(const Content& content, const Renaming& renaming) {
  const auto& [collection, from, to, is_dry_run] = renaming;
  if (content.schemas.collection(collection) == nullptr) {
    throw RewriteError(no_collection(collection, content.schemas));
  }
  const Records& records = content.records.at(collection);
  const std::optional<std::size_t> position = records.find(from);
  if (!position) {
    std::vector<std::string> ids;
    ids.reserve(records.all.size());
    for (const Record& record : records.all) ids.push_back(record.id);
    const std::string meant = text::SpellChecker(std::move(ids)).suggest(from);
    throw RewriteError(absl::StrCat("no ", quote(from), " in ", collection, "; ",
                                    meant.empty() ? "name a record's id" : meant));
  }
  check_new_id(content, collection, to);
  return records.all[*position];
}

// A link may lead from the game's folder into a package.
std::optional<std::string> why_not_editable(const Document& document, const fs::path& real,
                                            const Layout& layout) {
  const Source* owner = &document.source;
  for (const Source& source : layout.sources) {
    const fs::path folder = fs::weakly_canonical(source.folder) / "";
    if (!source.is_editable && real.string().starts_with(folder.string())) owner = &source;
  }
  if (!owner->is_editable) {
    return absl::StrCat("the package ", quote(owner->package),
                        " is not the game's to edit; keep the id, or copy the package to plugins/");
  }
  if (is_read_only(real)) return "the file is read-only; make it writable";
  return std::nullopt;
}

Rewrite rewrite_of(const fs::path& path, std::vector<const Use*>& uses, const std::string& id,
                   std::vector<Place>& places) {
  std::ranges::sort(uses, {}, [](const Use* use) { return use->where.begin; });
  const std::string& before = uses.front()->where.document->bytes();
  Rewrite file{path, before};
  std::size_t done = 0;
  for (const Use* use : uses) {
    if (use->where.begin < done) continue;  // The same bytes, reached by another path or rule.
    file.after.append(before, done, use->where.begin - done).append(spelling_of(*use, id));
    done = use->where.end;
    places.push_back(use->where.place());
  }
  file.after.append(before, done);
  return file;
}

// The history is beside the record, so that it goes along with a package.
Rewrite history_with(const Renaming& renaming, const Source& source, const Content& content,
                     DocumentCache& cache) {
  const fs::path path = history_file(source);
  Rewrite file{fs::weakly_canonical(path)};
  History history;
  if (fs::exists(path)) {
    const Document& document = cache.read(path, source);
    Diagnostics diagnostics;
    history = read_history(document, diagnostics);
    if (const auto why = why_not_editable(document, file.path, cache.layout()))
      diagnostics.add({cache.layout().shown(path)}, "reference", *why);
    throw_if_errors(diagnostics, "saves learn of a rename from that file, so nothing is renamed");
    file.before = document.bytes();
  }
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  std::int64_t time = std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  // The last one may have been made where the clock was ahead.
  if (!content.history.empty()) time = std::max(time, content.history.back().time + 1);
  history.push_back({time, renaming.collection, renaming.from, renaming.to});
  file.after = history_text(history);
  return file;
}

// The new id may break a schema's pattern, be a key already, or be one that a rule cannot find.
void check_outcome(const Layout& layout, const std::vector<Rewrite>& files, const Content& before,
                   const Renaming& renaming) {
  const auto& [collection, from, to, is_dry_run] = renaming;
  std::map<fs::path, std::string> drafts;
  for (const Rewrite& file : files) drafts[file.path] = file.after;
  DocumentCache cache(layout, std::move(drafts));
  const Content after = load(cache, LoadMode::kCheckOnly);

  // Lines stay where they are, but messages may have the id in them.
  std::map<std::pair<Place, std::string>, int> known;
  for (const Diagnostic& diagnostic : before.diagnostics.all()) {
    if (!diagnostic.is_warning) ++known[{diagnostic.place, diagnostic.kind}];
  }
  Diagnostics fresh;
  for (const Diagnostic& diagnostic : after.diagnostics.all()) {
    if (!diagnostic.is_warning && known[{diagnostic.place, diagnostic.kind}]-- <= 0)
      fresh.add(diagnostic);
  }
  std::map<Place, int> lost;
  for (const Use* use : before.used_by(collection, from)) ++lost[use->where.place()];
  for (const Use* use : after.used_by(collection, to)) --lost[use->where.place()];
  for (const auto& [place, count] : lost) {
    if (count <= 0 || fresh.error_count() > 0) continue;
    fresh.add({place, "reference", "the rule that finds this use would not find " + quote(to)});
  }
  throw_if_errors(fresh,
                  absl::StrCat("that would follow from the id ", quote(to), "; choose another"));
}

}  // namespace

void check_no_hidden_use(const Content& content, const std::string& id) {
  Diagnostics diagnostics;
  for (const UnreadText& unread : content.unread_texts) {
    const auto has = [&](const std::string& text) { return unread.text->find(text) != text.npos; };
    const std::string quoted = json_string(id);
    if (!unread.text || has(id) || has(quoted.substr(1, quoted.size() - 2)) || has("\\u")) {
      diagnostics.add(unread.diagnostic);
    }
  }
  diagnostics.sort();
  throw_if_errors(diagnostics,
                  absl::StrCat("that may hide a use of ", quote(id), "; correct it first"));
}

void check_new_id(const Content& content, const std::string& collection, const std::string& id) {
  if (const std::optional<std::string> error = error_in_id(id)) throw RewriteError(*error);
  const Records& records = content.records.at(collection);
  if (const std::optional<std::size_t> taken = records.find(id)) {
    throw RewriteError(absl::StrCat(records.all[*taken].where.place().text(), ": ", quote(id),
                                    " is already in ", collection, "; choose another id"));
  }
}

bool is_read_only(const fs::path& file) {
  return (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none ||
         ::access(file.c_str(), W_OK) != 0;
}

Renamed rename(const Layout& layout, const Renaming& renaming) {
  Diagnostics diagnostics;
  const ContentLock lock(layout, ContentLock::For::kWriting, diagnostics);
  DocumentCache cache(layout);
  const Content content = load(cache, LoadMode::kCheckOnly, std::move(diagnostics));
  check_no_hidden_use(content, renaming.from);
  const Use own{renaming.collection, renaming.from, find_record(content, renaming).where};
  std::vector<const Use*> uses = content.used_by(renaming.collection, renaming.from);
  uses.push_back(&own);

  Diagnostics foreign;
  std::map<const Document*, fs::path> paths;
  std::map<fs::path, std::vector<const Use*>> by_file;
  for (const Use* use : uses) {
    const Document& document = *use->where.document;
    const auto [path, is_new] = paths.try_emplace(&document);
    if (is_new) {
      path->second = fs::canonical(document.path);
      if (const auto why = why_not_editable(document, path->second, layout)) {
        foreign.add(use->where.place(), "reference", *why);
      }
    }
    by_file[path->second].push_back(use);
  }
  throw_if_errors(foreign,
                  absl::StrCat(quote(renaming.from), " is named there, so nothing is renamed"));

  Renamed renamed;
  std::vector<Rewrite>& files = renamed.files;
  files.reserve(by_file.size() + 1);
  for (auto& [path, inside] : by_file) {
    files.push_back(rewrite_of(path, inside, renaming.to, renamed.places));
  }
  check_outcome(layout, files, content, renaming);
  files.push_back(history_with(renaming, own.where.document->source, content, cache));
  if (!renaming.is_dry_run) lock.rewrite(files);
  return renamed;
}

}  // namespace holm::content
