#include "tools/game/text/json_file.hpp"

#include "libs/text/json_reader.hpp"

namespace holm::tools {

std::optional<JsonFile> JsonFile::parse(TextFile file, ErrorList& errors) {
  JsonFile json;
  json.file_ = std::move(file);
  const auto error = text::parse_json(json.file_.text, json.root_);
  if (!error) return json;
  errors.add(json.file_.place(error->place.offset), error->message());
  return std::nullopt;
}

std::string_view JsonFile::source(const Json::Value& value) const {
  return std::string_view(file_.text)
      .substr(value.getOffsetStart(), value.getOffsetLimit() - value.getOffsetStart());
}

std::string JsonFile::describe(const Json::Value& value) const {
  return text::describe_json(value, source(value));
}

Place JsonFile::place(const Json::Value& value) const {
  return file_.place(value.getOffsetStart());
}

Place JsonFile::place_of_key(const Json::Value& value) const {
  return file_.place(file_.text.rfind('"', value.getOffsetStart() - 1));
}

}  // namespace holm::tools
