#include "libs/content/documents/document.hpp"

#include <json/writer.h>

#include <algorithm>
#include <fstream>

#include "libs/text/encoding.hpp"
#include "libs/text/json_reader.hpp"

namespace holm::content {

Document::Document(std::string name, std::string bytes, Format format)
    : name_(std::move(name)), bytes_(std::move(bytes)), plain_(bytes_) {
  std::fill_n(plain_.begin(), text::byte_order_mark_size(plain_), ' ');
  for (std::size_t at = 0; at < plain_.size(); ++at) {
    if (plain_[at] == '\r') plain_[at] = plain_[at + 1] == '\n' ? ' ' : '\n';
    if (plain_[at] == '\n') line_ends_.push_back(at);
  }
  error = text::check_encoding(plain_);
  if (!error && format == Format::kJson) error = text::parse_json(plain_, root_);
  if (!error) return;
  root_ = Json::Value();
  error->place = place(error->place.offset);
}

Document::Document(Json::Value root) : root_(std::move(root)), has_text_(false) {}

Place Document::place(std::size_t offset) const {
  const std::size_t before = std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin();
  return {name_, before + 1, offset};
}

Place Document::place(const Json::Value& value) const {
  return place(static_cast<std::size_t>(value.getOffsetStart()));
}

std::pair<std::size_t, std::size_t> Document::key_of(const Json::Value& member) const {
  if (!has_text_) return {0, 0};
  const std::size_t close = plain_.rfind('"', member.getOffsetStart() - 1);
  std::size_t open = plain_.rfind('"', close - 1);
  while (plain_[open - 1] == '\\') open = plain_.rfind('"', open - 1);
  return {open, close + 1};
}

Place Document::place_of_key(const Json::Value& member) const {
  return place(key_of(member).first);
}

std::string_view Document::typed(const Json::Value& value) const {
  if (!has_text_) return {};
  return std::string_view(bytes_).substr(value.getOffsetStart(),
                                         value.getOffsetLimit() - value.getOffsetStart());
}

std::string Document::describe(const Json::Value& value) const {
  if (!has_text_) return text::describe_json(value, canonical_text(value));
  return text::describe_json(value, typed(value));
}

const Json::Value* member_of(const Json::Value& object, std::string_view key) {
  return object.isObject() ? object.find(key.data(), key.data() + key.size()) : nullptr;
}

std::vector<std::pair<std::string, const Json::Value*>> members_of(const Json::Value& object) {
  std::vector<std::pair<std::string, const Json::Value*>> members;
  if (!object.isObject()) return members;
  for (auto at = object.begin(); at != object.end(); ++at) members.emplace_back(at.name(), &*at);
  std::ranges::sort(members, {}, [](const auto& each) { return each.second->getOffsetStart(); });
  return members;
}

std::string canonical_text(const Json::Value& value) {
  Json::StreamWriterBuilder builder;
  builder["indentation"] = "";
  builder["emitUTF8"] = true;
  return Json::writeString(builder, value);
}

std::optional<std::string> read_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return std::nullopt;
  std::string bytes(file.tellg(), '\0');
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

}  // namespace holm::content
