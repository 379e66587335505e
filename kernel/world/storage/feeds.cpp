#include "kernel/world/storage/feeds.hpp"

#include <algorithm>

namespace holm::ecs {

void Cursor::mark(EntityId entity) {
  const std::uint32_t index = layout::index_of(entity);
  if (index / 64 >= marks_.size()) marks_.resize((index / 64) + 1);
  marks_[index / 64] |= std::uint64_t{1} << (index % 64);
}

Feeds::Feeds(const Registry& registry) {
  for (TypeId type = 0; type < registry.size(); ++type) begin(registry, type);
}

void Feeds::begin(const Registry& registry, TypeId type) {
  cursors_.remove_if([&](const Cursor& cursor) { return cursor.type == type; });
  feeds_.resize(registry.size());
  feeds_[type] = {};
  const bool is_event = registry.type(type).role == Role::kEvent;
  feeds_[type].value_size = is_event ? registry.layout(type).size : sizeof(EntityId);
}

void Feeds::replace_backlog(TypeId type, std::uint32_t value_size,
                            std::span<const std::byte> values) {
  Feed& feed = feeds_[type];
  feed.first = feed.oldest_unread();
  feed.value_size = value_size;
  feed.values = os::ByteQueue();
  feed.values.push(values);
}

Cursor& Feeds::open(const std::string& reader, TypeId type, Topic topic) {
  Feed& feed = feeds_[type];
  std::vector<Cursor*>& peers = is_queued(topic) ? feed.readers : feed.watchers;
  for (Cursor* cursor : peers) {
    if (cursor->reader == reader && cursor->topic == topic) return *cursor;
  }
  Cursor& cursor = cursors_.emplace_back(reader, type, topic);
  cursor.position_ = feed.end;
  peers.push_back(&cursor);
  feed.tracks_changes |= topic == Topic::kChanged;
  return cursor;
}

void Feeds::close_if(const std::function<bool(const Cursor&)>& is_unused) {
  cursors_.remove_if([&](Cursor& cursor) {
    if (!is_unused(cursor)) return false;
    Feed& feed = feeds_[cursor.type];
    std::erase(feed.readers, &cursor);
    std::erase(feed.watchers, &cursor);
    feed.tracks_changes = std::ranges::count(feed.watchers, Topic::kChanged, &Cursor::topic) > 0;
    feed.drop_read();
    return true;
  });
}

void Feeds::rename_package(const std::string& from, const std::string& to) {
  const auto is_of = [](const std::string& package) {
    return [&package](const Cursor& cursor) { return package_of(cursor.reader) == package; };
  };
  if (std::ranges::any_of(cursors_, is_of(to))) return;
  for (Cursor& cursor : cursors_) {
    if (is_of(from)(cursor)) cursor.reader.replace(0, from.size(), to);
  }
}

void Feeds::advance_all() {
  for (Cursor& cursor : cursors_) advance(cursor);
}

Queued Feeds::unread(const Cursor& cursor) const {
  return is_queued(cursor.topic) ? feeds_[cursor.type].from(cursor.position_) : Queued{};
}

Queued Feeds::backlog(TypeId type) const { return feeds_[type].from(feeds_[type].oldest_unread()); }

void Feeds::advance(Cursor& cursor, std::uint64_t left) {
  Feed& feed = feeds_[cursor.type];
  cursor.marks_.clear();
  cursor.position_ = feed.end - left;
  feed.drop_read();
}

bool Feeds::rewind(Cursor& cursor, std::uint64_t count) {
  const Feed& feed = feeds_[cursor.type];
  if (count > feed.end - feed.first) return false;
  cursor.position_ = feed.end - count;
  return true;
}

void Feeds::queue(TypeId type, Queued queued) {
  Feed& feed = feeds_[type];
  if (feed.readers.empty()) return;
  const std::uint64_t capacity =
      std::min(kMaxBacklogCount, kMaxBacklogBytes / std::max(feed.value_size, 1U));
  const std::uint64_t kept = std::min(queued.count, capacity);
  // Room is made first, so that the limit is never passed.
  keep_newest(type, capacity - kept);
  for (Cursor* cursor : feed.readers) cursor->overflowed += queued.count - kept;
  feed.values.push(queued.values.last(kept * feed.value_size));
  feed.end += kept;
}

void Feeds::keep_newest(TypeId type, std::uint64_t count) {
  Feed& feed = feeds_[type];
  if (feed.end - feed.first <= count) return;
  for (Cursor* cursor : feed.readers) {
    const std::uint64_t kept = std::max(cursor->position_, feed.end - count);
    cursor->overflowed += kept - cursor->position_;
    cursor->position_ = kept;
  }
  feed.drop_read();
}

void Feeds::trim() {
  for (Feed& feed : feeds_) feed.values.trim();
}

void Feeds::on_added(TypeId type, std::span<const EntityId> entities) {
  for (Cursor* cursor : feeds_[type].watchers) {
    for (const EntityId entity : entities) cursor->mark(entity);
  }
}

void Feeds::on_changed(TypeId type, EntityId entity) {
  for (Cursor* cursor : feeds_[type].watchers) {
    if (cursor->topic == Topic::kChanged) cursor->mark(entity);
  }
}

void Feeds::on_removed(TypeId type, std::span<const EntityId> entities) {
  for (Cursor* cursor : feeds_[type].watchers) {
    for (const EntityId entity : entities) {
      const std::uint32_t index = layout::index_of(entity);
      if (cursor->is_marked(entity)) cursor->marks_[index / 64] ^= std::uint64_t{1} << (index % 64);
    }
  }
  queue(type, {std::as_bytes(entities), entities.size()});
}

Queued Feeds::Feed::from(std::uint64_t position) const {
  return {values.bytes().subspan((position - first) * value_size), end - position};
}

std::uint64_t Feeds::Feed::oldest_unread() const {
  std::uint64_t oldest = end;
  for (const Cursor* cursor : readers) oldest = std::min(oldest, cursor->position_);
  return oldest;
}

void Feeds::Feed::drop_read() {
  const std::uint64_t oldest = oldest_unread();
  values.pop((oldest - first) * value_size);
  first = oldest;
}

}  // namespace holm::ecs
