#include "collections.hpp"

#include <utility>

Collections collections_in(holm::Value shared) {
  Collections texts;
  const holm::Value list = shared["collections"];
  for (std::size_t i = 0; i < list.size(); ++i)
    texts.emplace(list.at(i)["name"].as_text(), list.at(i)["records"].as_text());
  return texts;
}

void ContentFeed::set(Collections texts, const wire::Manifest& manifest) {
  texts_ = std::move(texts);
  digests_ = as_collections(manifest.collections());
}

void ContentFeed::add_to(wire::Update& update, Collections& has) const {
  if (digests_.empty() || (has == digests_ && !update.has_player_slot())) return;
  wire::Content& content = *update.mutable_content();
  for (const auto& [name, sum] : digests_) {
    (*content.mutable_digests())[name] = sum;
    if (has[name] != sum) (*content.mutable_texts())[name] = texts_.at(name);
  }
  has = digests_;
}

void adopt_content(const wire::Content& content, const holm::Type& texts,
                   holm::Commands& commands) {
  holm::Values argument(texts);
  auto next = content.texts().begin();
  argument[0]["collections"].set_list(content.texts().size(), [&](std::size_t, holm::Value entry) {
    entry["name"].set_text(next->first);
    entry["records"].set_text(next->second);
    ++next;
  });
  commands.transact(std::as_const(holm::Transaction().call("content.adopt", argument)));
}
