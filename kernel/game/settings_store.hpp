// The resources with the attribute `setting`. They are in the world, so that runs read and write
// them like any other, but their values belong to the user and outlive it.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <string>
#include <thread>

#include "kernel/execute/game_instance.hpp"

namespace holm::kernel {

class SettingsStore {
 public:
  explicit SettingsStore(GameInstance& game) : game_(game) {}

  /// Reads the user's file. With those of a recording, it neither reads nor writes that.
  void open(const v1::Settings* recorded);
  /// As open() found them.
  [[nodiscard]] const v1::Settings& first() const { return first_; }

  /// For a world that was just loaded. Only a save from before a resource became a setting has a
  /// value of it, which counts unless the user has changed the setting since.
  void adopt_saved_values();
  /// Gives each setting the user's value, or else that of the game's scene, or its default.
  void apply();
  /// Between frames, and before the world is replaced.
  void note_changes();
  /// Begins to write what has changed, unless it has only just written.
  void store();
  /// Returns once all is on disk.
  void close();

 private:
  struct Value {
    std::string data;
    std::string heap;
    bool operator==(const Value&) const = default;
  };
  struct Setting {
    ecs::TypeId id;
    Value seen;
  };

  [[nodiscard]] std::vector<ecs::TypeId> ids() const;
  [[nodiscard]] Value value_of(ecs::TypeId id) const;
  [[nodiscard]] const v1::Type* find_chosen(const ecs::Type& type) const;
  void choose(ecs::TypeId id, const Value& value);
  void apply(ecs::TypeId id);
  absl::Status set(ecs::TypeId id, const v1::Type& stored);
  void follow_swap();

  GameInstance& game_;
  std::string path_;  // Empty if nothing is stored.
  v1::Settings first_;
  std::map<std::string, v1::Type> chosen_;
  std::set<std::string> unstored_;
  std::map<std::string, Setting> settings_;
  std::uint64_t installs_ = 0;
  std::atomic<bool> is_writing_ = false;
  bool has_failed_ = false;  // Only the writer uses it.
  std::jthread writer_;
};

}  // namespace holm::kernel
