#include "plugins/content/library/schemas/nodes.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "plugins/content/library/schemas/constraint.hpp"
#include "plugins/content/library/schemas/keywords.hpp"
#include "plugins/content/library/text/wording.hpp"

namespace holm::content {

void refuse(Node node, const std::string& message) {
  throw BrokenSchema{Problem::of(node.place(), "definition", message)};
}

Node Links::follow(Node schema) {
  const Node link = schema["$ref"];
  const std::string text = link.value->asString();
  const std::pair<std::string, std::string> halves = absl::StrSplit(text, absl::MaxSplits('#', 1));
  const auto& [file, pointer] = halves;
  const Document* document = schema.document;
  if (!file.empty()) {
    const Source& source = document->source;
    const fs::path path = (document->path.parent_path() / file).lexically_normal();
    const fs::path inner = path.lexically_relative((source.folder / "schemas").lexically_normal());
    if (file.find(':') != std::string::npos || inner.empty() || *inner.begin() == "..") {
      refuse(link, absl::StrCat("\"$ref\" cannot be ", quote(text),
                                ", since nothing is fetched; name a file in this schemas/ folder, "
                                "or a part such as \"#/$defs/price\""));
    }
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) {
      refuse(link,
             absl::StrCat("no file ", quote(file), "; give its path from this file's folder"));
    }
    document = &shelf_.read(path, source);
    if (document->fault) throw BrokenSchema{*document->fault};
  }
  const Json::Value* target = &document->root();
  for (const auto step : absl::StrSplit(pointer, '/', absl::SkipEmpty())) {
    const std::string key = absl::StrReplaceAll(step, {{"~1", "/"}, {"~0", "~"}});
    const Json::Value* next = member_of(*target, key);
    Json::ArrayIndex index = 0;
    if (target->isArray() && absl::SimpleAtoi(key, &index) && index < target->size()) {
      next = &(*target)[index];
    }
    if (next == nullptr) {
      const auto known = target->isObject() ? target->getMemberNames() : Json::Value::Members();
      refuse(link, absl::StrCat(quote(text), " names nothing, since there is no ", quote(key), "; ",
                                suggest(key, known, "define it")));
    }
    target = next;
  }
  return {document, target};
}

void Links::visit(Node schema, std::size_t depth) {
  if (depth > kDeepest) {
    refuse(schema, absl::StrCat("the schema holds itself, or is more than ", kDeepest,
                                " levels deep; give the parts ids, and link them with \"x-ref\""));
  }
  if (++parts_ > kMostParts) {
    refuse(schema, absl::StrCat("the schema has more than ", kMostParts,
                                " parts with each \"$ref\" written out; make it smaller"));
  }
}

Json::Value Links::written_out(Node schema, const std::vector<std::string>& keywords,
                               std::size_t depth) {
  visit(schema, depth);
  check_keywords(schema, nullptr);
  Json::Value copy(Json::objectValue);
  if (schema.value->isBool()) {
    if (!schema.value->asBool()) copy["not"] = Json::Value(Json::objectValue);
    return copy;
  }
  const auto inner = [&](const Json::Value& value) {
    return written_out(schema.child(value), {}, depth + 1);
  };
  for (const auto& [key, value] : members_of(*schema.value)) {
    if (!keywords.empty() && std::ranges::count(keywords, key) == 0) continue;
    const Holds holds = what_it_holds(key);
    if (key == "pattern") {
      copy[Constraint::kPatternKeyword] = *value;
    } else if (holds == Holds::kNote || key == "$ref") {
      continue;
    } else if (holds == Holds::kSchemaTable) {
      Json::Value& table = copy[key] = Json::Value(Json::objectValue);
      for (const auto& [name, each] : members_of(*value)) {
        table[name] = each->isArray() ? *each : inner(*each);
      }
    } else if (holds >= Holds::kSchema && value->isArray()) {
      Json::Value& list = copy[key] = Json::Value(Json::arrayValue);
      for (const Json::Value& each : *value) list.append(inner(each));
    } else {
      copy[key] = holds >= Holds::kSchema ? inner(*value) : *value;
    }
  }
  if (copy.isMember("prefixItems")) {
    if (copy.isMember("items")) copy["additionalItems"] = copy["items"];
    copy["items"] = copy["prefixItems"];
  }
  if (keywords.empty() && schema["$ref"]) {
    copy["allOf"].append(written_out(follow(schema), {}, depth + 1));
  }
  return copy;
}

}  // namespace holm::content
