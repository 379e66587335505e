// What each reading system has yet to see: events, and components added, changed and removed.
//
// Events and removals queue in one backlog for each type, which keeps only what some cursor has not
// passed. Additions and changes are a bit for each entity in each cursor, so they cannot pile up.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "holm/layout/entity.hpp"
#include "kernel/os/byte_queue.hpp"
#include "kernel/world/registry.hpp"

namespace holm::ecs {

using layout::EntityId;

/// Numbered as in the protocol.
enum class Topic { kEvents = 1, kRemoved, kAdded, kChanged };

constexpr bool is_queued(Topic topic) { return topic <= Topic::kRemoved; }

class Cursor {
 public:
  Cursor(std::string reader, TypeId type, Topic topic)
      : reader(std::move(reader)), type(type), topic(topic) {}

  [[nodiscard]] bool is_marked(EntityId entity) const {
    const std::uint32_t index = layout::index_of(entity);
    return index / 64 < marks_.size() && ((marks_[index / 64] >> (index % 64)) & 1U) != 0;
  }
  [[nodiscard]] bool may_have_marks() const { return !marks_.empty(); }
  void mark(EntityId entity);

  std::string reader;
  const TypeId type;
  const Topic topic;
  /// Values that a full backlog dropped before this reader saw them. Whoever reports it resets it.
  std::uint64_t overflowed = 0;

 private:
  friend class Feeds;

  std::uint64_t position_ = 0;  // Of the next unread value, among all ever queued.
  std::vector<std::uint64_t> marks_;
};

/// Values that wait in a backlog. They are valid until the next change to the feeds.
struct Queued {
  std::span<const std::byte> values;
  std::uint64_t count = 0;
};

class Feeds {
 public:
  /// Past either of these, a backlog drops its oldest values. The bytes include the strings and
  /// lists that nothing else refers to, which World::collect_garbage() sees to.
  static constexpr std::uint64_t kMaxBacklogCount = std::uint64_t{1} << 24U;
  static constexpr std::uint64_t kMaxBacklogBytes = std::uint64_t{256} << 20U;

  explicit Feeds(const Registry& registry);

  /// For a type that is new, or has a new role: no cursor, and no backlog.
  void begin(const Registry& registry, TypeId type);
  /// `values` has one of `value_size` bytes for each in the backlog.
  void replace_backlog(TypeId type, std::uint32_t value_size, std::span<const std::byte> values);

  /// The reader's cursor, which lives until it is closed. A new one starts at now.
  Cursor& open(const std::string& reader, TypeId type, Topic topic);

  /// Ends the cursors that nobody will advance, so that they hold back no backlog.
  void close_if(const std::function<bool(const Cursor&)>& is_unused);
  /// The cursors of a package's systems become those of a package that has none yet.
  void rename_package(const std::string& from, const std::string& to);
  /// Every reader has seen everything.
  void advance_all();

  [[nodiscard]] Queued unread(const Cursor& cursor) const;
  /// The reader has seen everything but the last `left` values.
  void advance(Cursor& cursor, std::uint64_t left = 0);
  /// Makes the last `count` values of the backlog unread; false if it has fewer.
  bool rewind(Cursor& cursor, std::uint64_t count);

  /// Queues events, or for a component the entities that lost it.
  void queue(TypeId type, Queued queued);

  /// Drops all but the newest `count` values, as a full backlog does.
  void keep_newest(TypeId type, std::uint64_t count);
  /// Gives memory back to the system.
  void trim();

  void on_added(TypeId type, std::span<const EntityId> entities);
  void on_changed(TypeId type, EntityId entity);
  void on_removed(TypeId type, std::span<const EntityId> entities);

  [[nodiscard]] bool has_readers(TypeId type) const { return !feeds_[type].readers.empty(); }
  [[nodiscard]] bool tracks_changes(TypeId type) const { return feeds_[type].tracks_changes; }
  [[nodiscard]] Queued backlog(TypeId type) const;
  [[nodiscard]] const std::list<Cursor>& cursors() const { return cursors_; }

 private:
  struct Feed {
    std::uint32_t value_size = 0;
    os::ByteQueue values;
    std::uint64_t first = 0;  // The position of the first of `values`.
    std::uint64_t end = 0;
    std::vector<Cursor*> readers;
    std::vector<Cursor*> watchers;
    bool tracks_changes = false;

    [[nodiscard]] Queued from(std::uint64_t position) const;
    [[nodiscard]] std::uint64_t oldest_unread() const;
    void drop_read();
  };

  std::vector<Feed> feeds_;  // By type.
  std::list<Cursor> cursors_;
};

}  // namespace holm::ecs
