// Content on its way from a server's `content` package to its clients'. A game may have none.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>
#include <map>
#include <string>

#include "wire.hpp"

/// The message that `content.share` gives and `content.adopt` takes.
inline constexpr const char* kCollectionTexts = "content.CollectionTexts";

/// For each collection, by its name: the JSON of its records, or a digest of that.
using Collections = std::map<std::string, std::string>;

inline Collections as_collections(const google::protobuf::Map<std::string, std::string>& entries) {
  return {entries.begin(), entries.end()};
}

Collections collections_in(holm::Value shared);

/// The server's content.
class ContentFeed {
 public:
  void set(Collections texts, const wire::Manifest& manifest);

  /// Adds the collections that a client lacks to its update. `has` are the client's digests, and
  /// become the server's.
  void add_to(wire::Update& update, Collections& has) const;

 private:
  Collections texts_;
  Collections digests_;
};

/// Queues the call that makes a client's content the server's, in place of its own files.
void adopt_content(const wire::Content& content, const holm::Type& texts, holm::Commands& commands);
