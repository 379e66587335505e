#include "tools/resolve/lock.hpp"

#include <absl/strings/str_cat.h>
#include <xxhash.h>

#include <limits>
#include <memory>

#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"
#include "tools/os/output_file.hpp"
#include "tools/resolve/folders.hpp"
#include "tools/resolve/manifest.hpp"

namespace holm::tools {
namespace {

constexpr std::int64_t kFormat = 1;
constexpr std::size_t kLargestLock = 1U << 20U;

bool is_commit(const std::string& text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool is_version(const std::string& text) { return Version::parse(text).has_value(); }

bool is_hash(const std::string& text) { return text.starts_with("xxh128:"); }

std::string read_text(const Setting& table, const std::string& key,
                      bool (*is_right)(const std::string&), ErrorList& errors) {
  const Setting* value = table.find(key);
  if (value == nullptr) {
    errors.add(table.place(), absl::StrCat(quote(table.key()), " has no ", quote(key)));
    return {};
  }
  const std::optional<LocatedText> word = value->word();
  if (!word) return {};
  if (!is_right(word->text)) errors.add(word->place, quote(word->text) + " is not a " + key);
  return word->text;
}

std::optional<Origin::Kind> kind_named(const std::string& word) {
  using enum Origin::Kind;
  for (const Origin::Kind kind : {kShipped, kPath, kRegistry, kGit}) {
    if (word == Origin{kind}.word()) return kind;
  }
  return std::nullopt;
}

LockedPackage read_entry(const Setting& table, const fs::path& game_folder, ErrorList& errors) {
  table.allow_only({"version", "source", "git", "rev", "commit", "hash"});
  LockedPackage entry{.version = read_text(table, "version", is_version, errors),
                      .place = table.place()};
  const auto is_source = [](const std::string& word) { return kind_named(word).has_value(); };
  Origin& origin = entry.origin;
  origin.kind = kind_named(read_text(table, "source", is_source, errors)).value_or(origin.kind);
  if (origin.kind == Origin::Kind::kGit) {
    origin.git = GitSource::read(table, game_folder, game_folder, errors).value_or(GitSource{});
    origin.commit = read_text(table, "commit", is_commit, errors);
  }
  if (origin.is_frozen()) entry.hash = read_text(table, "hash", is_hash, errors);
  return entry;
}

}  // namespace

std::string LockedPackage::text() const { return absl::StrCat(version, " (", origin.text(), ")"); }

std::optional<Lock> read_lock(const fs::path& game_folder, ErrorList& errors) {
  if (!fs::exists(game_folder / kLockName)) return std::nullopt;
  const std::size_t before = errors.count();
  const auto file = Setting::read(game_folder / kLockName, game_folder, errors, kLargestLock);
  if (!file) return std::nullopt;
  const Setting* format = file->find("format");
  if (format == nullptr) {
    errors.add(file->place(), R"(the lock has no "format")");
  } else if (format->integer(1, std::numeric_limits<std::int64_t>::max()) > kFormat) {
    throw Error(absl::StrCat(format->place().text(),
                             ": a later Holm wrote this lock; use that, or "
                             "remove the file to choose all versions anew"));
  }
  file->allow_only({"format", "packages"});
  Lock lock;
  if (const Setting* packages = file->find("packages")) {
    for (const Setting& table : packages->members()) {
      if (!check_name(table.key(), table.place(), errors)) continue;
      lock[table.key()] = read_entry(table, game_folder, errors);
    }
  }
  return errors.count() == before ? std::optional(std::move(lock)) : std::nullopt;
}

void write_lock(const fs::path& game_folder, const Lock& lock) {
  std::string text = absl::StrCat(
      "# Written by holm. Commit it, and change it with `holm update`.\nformat = ", kFormat, "\n");
  for (const auto& [name, entry] : lock) {
    absl::StrAppend(&text, "\n[packages.", name, "]\n");
    const auto add = [&](const char* key, const std::string& value) {
      if (!value.empty()) absl::StrAppend(&text, key, " = ", json_string(value), "\n");
    };
    add("version", entry.version);
    add("source", entry.origin.word());
    add("git", entry.origin.git.address);
    add("rev", entry.origin.git.rev);
    add("commit", entry.origin.commit);
    add("hash", entry.hash);
  }
  OutputFile(game_folder / kLockName).write(text);
}

std::string LockChange::text() const {
  if (!before) return absl::StrCat("Adding ", package, " ", after->text());
  if (!after) return absl::StrCat("Removing ", package, " ", before->text());
  return absl::StrCat("Updating ", package, " ", before->text(), " -> ",
                      before->text() == after->text() ? "its new content" : after->text());
}

std::vector<LockChange> compare(const Lock& before, const Lock& after) {
  std::map<std::string, LockChange> all;
  for (const auto& [name, entry] : before) all[name].before = entry;
  for (const auto& [name, entry] : after) all[name].after = entry;
  std::vector<LockChange> changes;
  for (const auto& [name, change] : all) {
    const auto& [unnamed, old, now] = change;
    if (old && now && old->version == now->version && old->origin == now->origin &&
        old->hash == now->hash) {
      continue;
    }
    changes.push_back({name, old, now});
  }
  return changes;
}

// Each file in order of path: "PATH\0SIZE\0CONTENT". Locks depend on this for ever.
std::string content_hash(const fs::path& folder) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  for (const fs::path& file : package_files(folder)) {
    const std::optional<std::string> content = read_file(folder / file);
    if (!content) throw os_error("cannot read " + (folder / file).string());
    const std::string head = file.string() + '\0' + std::to_string(content->size()) + '\0';
    XXH3_128bits_update(state.get(), head.data(), head.size());
    XXH3_128bits_update(state.get(), content->data(), content->size());
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return absl::StrCat("xxh128:", absl::Hex(hash.high64, absl::kZeroPad16),
                      absl::Hex(hash.low64, absl::kZeroPad16));
}

}  // namespace holm::tools
