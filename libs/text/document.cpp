#include "libs/text/document.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <fstream>

#include "libs/text/json_syntax.hpp"

namespace holm::content {

Document::Document(std::string name, std::string bytes, Format format)
    : name_(std::move(name)), bytes_(std::move(bytes)), plain_(bytes_) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (plain_.starts_with(kByteOrderMark)) std::fill_n(plain_.begin(), kByteOrderMark.size(), ' ');
  for (std::size_t at = 0; at < plain_.size(); ++at) {
    if (plain_[at] == '\r') plain_[at] = plain_[at + 1] == '\n' ? ' ' : '\n';
    if (plain_[at] == '\n') line_ends_.push_back(at);
  }
  std::optional<TextFault> found = check_encoding(plain_);
  if (!found && format == Format::kJson) found = parse_json(plain_, root_);
  if (!found) return;
  root_ = Json::Value();
  fault = Problem::of(place(found->offset), "syntax", found->message);
}

Place Document::place(std::size_t offset) const {
  const std::size_t before = std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin();
  return {name_, before + 1, offset};
}

Place Document::place(const Json::Value& value) const {
  return place(static_cast<std::size_t>(value.getOffsetStart()));
}

std::pair<std::size_t, std::size_t> Document::key_of(const Json::Value& member) const {
  const std::size_t close = plain_.rfind('"', member.getOffsetStart() - 1);
  std::size_t open = plain_.rfind('"', close - 1);
  while (plain_[open - 1] == '\\') open = plain_.rfind('"', open - 1);
  return {open, close + 1};
}

Place Document::place_of_key(const Json::Value& member) const {
  return place(key_of(member).first);
}

std::string_view Document::typed(const Json::Value& value) const {
  return std::string_view(bytes_).substr(value.getOffsetStart(),
                                         value.getOffsetLimit() - value.getOffsetStart());
}

std::string Document::describe(const Json::Value& value) const {
  return describe_json(value, typed(value));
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

std::optional<std::string> read_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return std::nullopt;
  std::string bytes(file.tellg(), '\0');
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

std::optional<std::string> Shelf::bytes_of(const fs::path& path) const {
  std::error_code error;
  if (!drafts_.empty()) {
    const auto draft = drafts_.find(fs::canonical(path, error));
    if (draft != drafts_.end()) return draft->second;
  }
  if (fs::file_size(path, error) <= kLargestFile) return read_bytes(path);
  errno = error ? error.value() : EFBIG;
  return std::nullopt;
}

const Document& Shelf::read(const fs::path& path, const Source& source, Document::Format format) {
  std::shared_ptr<const Document>& slot = read_[{path, format}];
  if (slot) return *slot;
  std::optional<std::string> bytes = bytes_of(path);
  const int error = bytes ? 0 : errno;
  const auto document =
      std::make_shared<Document>(layout_.shown(path), std::move(bytes).value_or(""), format);
  document->path = path;
  document->source = source;
  if (error != 0) {
    document->fault = {document->place(std::size_t{0}), "syntax",
                       "cannot read the file: " + std::generic_category().message(error),
                       error == EFBIG ? absl::StrCat("the limit is ", kLargestFile >> 20U, " MiB")
                                      : "make it readable, or remove it"};
  }
  slot = document;
  return *slot;
}

std::vector<std::shared_ptr<const Document>> Shelf::documents() const {
  std::vector<std::shared_ptr<const Document>> all;
  all.reserve(read_.size());
  for (const auto& [key, document] : read_) all.push_back(document);
  return all;
}

}  // namespace holm::content
