#include "tools/game/json_file.hpp"

#include "libs/text/json_syntax.hpp"

namespace holm::tools {

std::optional<JsonFile> JsonFile::parse(TextFile file, Mistakes& mistakes) {
  JsonFile json;
  json.file_ = std::move(file);
  const auto fault = content::parse_json(json.file_.text, json.root_);
  if (!fault) return json;
  mistakes.add(json.file_.place(fault->offset), fault->message);
  return std::nullopt;
}

std::string_view JsonFile::source(const Json::Value& value) const {
  return std::string_view(file_.text)
      .substr(value.getOffsetStart(), value.getOffsetLimit() - value.getOffsetStart());
}

std::string JsonFile::describe(const Json::Value& value) const {
  return content::describe_json(value, source(value));
}

Place JsonFile::place(const Json::Value& value) const {
  return file_.place(value.getOffsetStart());
}

Place JsonFile::place_of_key(const Json::Value& value) const {
  return file_.place(file_.text.rfind('"', value.getOffsetStart() - 1));
}

}  // namespace holm::tools
