#include "libs/content/schemas/nodes.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "libs/content/schemas/constraint.hpp"
#include "libs/content/schemas/keywords.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

// RFC 6901. An empty step is a key only where there is one, so a stray slash does no harm.
Node point_into(Node start, const std::string& pointer, Node link) {
  const Json::Value* target = start.value;
  if (pointer.empty()) return start;
  for (const auto step : absl::StrSplit(absl::StripPrefix(pointer, "/"), '/')) {
    const std::string key = absl::StrReplaceAll(step, {{"~1", "/"}, {"~0", "~"}});
    const Json::Value* next = member_of(*target, key);
    Json::ArrayIndex index = 0;
    if (target->isArray() && absl::SimpleAtoi(key, &index) && index < target->size()) {
      next = &(*target)[index];
    }
    if (next == nullptr && !key.empty()) {
      const auto known = target->isObject() ? target->getMemberNames() : Json::Value::Members();
      refuse(link, absl::StrCat(link.describe(), " names nothing, since there is no ", quote(key),
                                "; ", suggest(key, known, "define it")));
    }
    if (next != nullptr) target = next;
  }
  return start.child(*target);
}

}  // namespace

void refuse(Node node, const std::string& message) {
  throw SchemaError{Diagnostic::of(node.place(), "definition", message)};
}

const SchemaNames& RefResolver::names_in(const Document& document) {
  return names_.try_emplace(&document, document.root()).first->second;
}

Node RefResolver::open(Node link, const std::string& file) {
  const Source& source = link.document->source;
  const fs::path path = (link.document->path.parent_path() / file).lexically_normal();
  const fs::path inner = path.lexically_relative((source.folder / "schemas").lexically_normal());
  if (file.find(':') != std::string::npos || inner.empty() || *inner.begin() == "..") {
    refuse(link, absl::StrCat("\"$ref\" cannot be ", link.describe(),
                              ", since nothing is fetched; name a file in this schemas/ folder, "
                              "or a part such as \"#/$defs/price\""));
  }
  std::error_code ignored;
  if (file.find('\0') != std::string::npos || !fs::is_regular_file(path, ignored)) {
    refuse(link, absl::StrCat("no file ", quote(file), "; give its path from this file's folder"));
  }
  const Document& document = cache_.read(path, source);
  if (document.error) throw SchemaError{*document.error};
  return {&document, &document.root()};
}

Node RefResolver::follow(Node schema) {
  const Node link = schema["$ref"];
  const std::pair<std::string, std::string> halves =
      absl::StrSplit(link.value->asString(), absl::MaxSplits('#', 1));
  const std::string fragment = percent_decoded(halves.second);
  const SchemaNames& here = names_in(*schema.document);
  const Json::Value* resource = here.resource(*schema.value, halves.first);
  const Node start = resource != nullptr ? schema.child(*resource)
                                         : open(link, percent_decoded(here.file(halves.first)));
  if (fragment.empty() || fragment.find('/') != std::string::npos) {
    return point_into(start, fragment, link);
  }
  std::vector<std::string> known;
  for (const auto& [anchor, target] : names_in(*start.document).anchors(*start.value)) {
    if (anchor == fragment) return start.child(*target);
    known.push_back(anchor);
  }
  if (start[fragment]) return start[fragment];
  refuse(link,
         absl::StrCat(link.describe(), " names nothing, since there is no anchor ", quote(fragment),
                      "; ", suggest(fragment, known, R"(give a schema that "$anchor")")));
}

void RefResolver::visit(Node schema, std::size_t depth) {
  if (depth > kDeepest) {
    refuse(schema, absl::StrCat("the schema holds itself, or is more than ", kDeepest,
                                " levels deep; give the parts ids, and link them with \"x-ref\""));
  }
  if (++parts_ > kMostParts) {
    refuse(schema, absl::StrCat("the schema has more than ", kMostParts,
                                " parts with each \"$ref\" written out; make it smaller"));
  }
}

Json::Value RefResolver::written_out(Node schema, const std::vector<std::string>& keywords,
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
    const KeywordValue value_type = value_type_of(key);
    if (key == "pattern") {
      copy[Constraint::kPatternKeyword] = *value;
    } else if (key == "multipleOf") {
      copy[Constraint::kMultipleKeyword] = *value;
    } else if (value_type == KeywordValue::kNote || key == "$ref") {
      continue;
    } else if (value_type == KeywordValue::kSchemaTable) {
      Json::Value& table = copy[key] = Json::Value(Json::objectValue);
      for (const auto& [name, each] : members_of(*value)) {
        table[name] = each->isArray() ? *each : inner(*each);
      }
    } else if (value_type >= KeywordValue::kSchema && value->isArray()) {
      Json::Value& list = copy[key] = Json::Value(Json::arrayValue);
      for (const Json::Value& each : *value) list.append(inner(each));
    } else {
      copy[key] = value_type >= KeywordValue::kSchema ? inner(*value) : *value;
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
