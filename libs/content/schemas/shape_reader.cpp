#include "libs/content/schemas/shape_reader.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/schemas/constraint.hpp"
#include "libs/content/schemas/keywords.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

using Kind = Shape::Kind;
using Types = std::set<std::string>;

/// The schemas that all apply to one value.
struct Parts {
  std::vector<Node> all;
  bool adds_null = false;

  [[nodiscard]] std::vector<Node> each(std::string_view keyword) const {
    std::vector<Node> found;
    for (const Node part : all) {
      if (part[keyword]) found.push_back(part[keyword]);
    }
    return found;
  }
  [[nodiscard]] Node first(std::string_view keyword) const {
    const std::vector<Node> found = each(keyword);
    return found.empty() ? Node{} : found.front();
  }
};

// The X of a choice between X and null, which is the same as a type that allows null.
Node beside_null(Node choice) {
  if (!choice || choice.value->size() != 2) return {};
  for (const Json::ArrayIndex i : {0, 1}) {
    const Json::Value* type = member_of((*choice.value)[i], "type");
    if (type != nullptr && *type == "null") return choice.child((*choice.value)[1 - i]);
  }
  return {};
}

std::optional<Types> types_of(const Parts& parts) {
  std::optional<Types> common;
  for (const Node type : parts.each("type")) {
    Types named;
    if (type.value->isString()) named.insert(type.value->asString());
    for (const Json::Value& each : *type.value) named.insert(each.asString());
    if (named.contains("number")) named.insert("integer");
    if (common) std::erase_if(named, [&](const auto& name) { return !common->contains(name); });
    common = named;
  }
  if (common && common->contains("number")) common->erase("integer");
  return common;
}

Kind plain_kind(const Parts& parts, const std::optional<Types>& types) {
  const std::map<Types, Kind> kinds{{{"boolean"}, Kind::kBoolean}, {{"integer"}, Kind::kInteger},
                                    {{"number"}, Kind::kNumber},   {{"string"}, Kind::kString},
                                    {{"array"}, Kind::kList},      {{"object"}, Kind::kObject}};
  if (types) return kinds.contains(*types) ? kinds.at(*types) : Kind::kAny;
  if (parts.first("properties")) return Kind::kObject;
  for (const char* keyword :
       {"required", "additionalProperties", "patternProperties", "propertyNames"}) {
    if (parts.first(keyword)) return Kind::kAny;
  }
  return parts.first("items") ? Kind::kList : Kind::kAny;
}

class ShapeReader {
 public:
  ShapeReader(DocumentCache& cache, Diagnostics& diagnostics)
      : refs_(cache), diagnostics_(diagnostics) {}

  std::shared_ptr<Shape> read(const std::vector<Node>& nodes, std::size_t depth) {
    Parts parts;
    for (const Node node : nodes) gather(node, parts, depth);
    auto shape = std::make_shared<Shape>();
    if (nodes.empty()) return shape;
    shape->place = nodes.front().place();
    if (const Node title = parts.first("title")) shape->title = title.value->asString();
    if (const Node text = parts.first("description")) shape->description = text.value->asString();
    if (const Node fallback = parts.first("default")) {
      shape->fallback = *fallback.value;
      shape->samples.emplace_back(fallback.document, fallback.value);
    }
    for (const char* keyword : {"minimum", "maximum", "minItems", "maxItems"}) {
      const Node bound = parts.first(keyword);
      if (bound && bound.value->isNumeric()) shape->bounds[keyword] = bound.value->asDouble();
    }
    std::optional<Types> types = types_of(parts);
    shape->is_nullable = (types && types->erase("null") > 0) || parts.adds_null;
    shape->kind = plain_kind(parts, types);
    read_marks(parts, types.has_value(), *shape);
    shape->is_kind_implied = !types && (shape->kind == Kind::kList || shape->kind == Kind::kObject);
    const bool is_open = shape->kind == Kind::kAny || shape->is_kind_implied;
    if (is_open || shape->kind == Kind::kList) read_list(parts, *shape, depth + 1);
    if (is_open || shape->kind == Kind::kObject) read_object(parts, *shape, depth + 1);
    for (const Node part : parts.all) read_constraints(part, *shape, depth + 1);
    return shape;
  }

 private:
  void gather(Node node, Parts& parts, std::size_t depth) {
    refs_.visit(node, depth);
    check_keywords(node, &diagnostics_);
    parts.all.push_back(node);
    if (node["$ref"]) gather(refs_.follow(node), parts, depth + 1);
    if (const Node all = node["allOf"]) {
      for (const Json::Value& each : *all.value) gather(all.child(each), parts, depth + 1);
    }
    for (const char* keyword : {"anyOf", "oneOf"}) {
      if (const Node other = beside_null(node[keyword])) {
        parts.adds_null = true;
        gather(other, parts, depth + 1);
      }
    }
  }

  static void read_marks(const Parts& parts, bool has_type, Shape& shape) {
    const Kind plain = shape.kind;
    const std::pair<const char*, Kind> marks[] = {{"x-ref", Kind::kRef},
                                                  {"x-asset", Kind::kAsset},
                                                  {"x-condition", Kind::kCondition},
                                                  {"x-effects", Kind::kEffects}};
    for (const auto& [name, kind] : marks) {
      const Node mark = parts.first(name);
      if (!mark || *mark.value == false) continue;
      if (shape.kind != plain) refuse(mark, quote(name) + " cannot go with another mark; keep one");
      const bool is_list = kind == Kind::kEffects;
      if (plain != (is_list ? Kind::kList : Kind::kString) && (has_type || plain != Kind::kAny)) {
        refuse(mark, absl::StrCat(
                         quote(name), " marks ", is_list ? "a list" : "a string", "; ",
                         plain == Kind::kList ? "move it into \"items\"" : "change the \"type\""));
      }
      shape.kind = kind;
      if (kind != Kind::kRef) continue;
      shape.collection = mark.value->asString();
      shape.place = mark.place();
      for (const Node only : parts.each("const"))
        shape.samples.emplace_back(only.document, only.value);
      for (const Node list : parts.each("enum")) {
        for (const Json::Value& id : *list.value) shape.samples.emplace_back(list.document, &id);
      }
    }
    const std::vector<Node> lists = parts.each("enum");
    if (lists.size() != 1 ||
        (shape.kind != Kind::kString && (has_type || shape.kind != Kind::kAny)))
      return;
    const Json::Value& list = *lists.front().value;
    if (!std::all_of(list.begin(), list.end(), [](const auto& each) { return each.isString(); }))
      return;
    shape.kind = Kind::kEnum;
    for (const Json::Value& each : list) shape.choices.push_back(each.asString());
  }

  void read_list(const Parts& parts, Shape& shape, std::size_t depth) {
    std::vector<Node> items = parts.each("items");
    Node tuple = parts.first("prefixItems");
    if (!items.empty() && items.front().value->isArray()) {
      tuple = items.front();
      items = parts.each("additionalItems");
    }
    if (tuple && shape.kind == Kind::kList) {
      shape.kind = Kind::kAny;
      shape.is_kind_implied = false;
    }
    if (shape.kind == Kind::kList) {
      shape.element = read(items, depth);
    } else if (!items.empty()) {
      shape.items = read(items, depth);
    }
    if (!tuple) return;
    for (const Json::Value& each : *tuple.value)
      shape.tuple.push_back(read({tuple.child(each)}, depth));
  }

  void read_object(const Parts& parts, Shape& shape, std::size_t depth) {
    std::map<std::string, std::vector<Node>> schemas;
    const auto field = [&](const std::string& name) -> Field& {
      const auto found = std::ranges::find(shape.fields, name, &Field::name);
      return found != shape.fields.end() ? *found : shape.fields.emplace_back(Field{name});
    };
    for (const Node table : parts.each("properties")) {
      for (const auto& [name, value] : members_of(*table.value)) {
        schemas[field(name).name].push_back(table.child(*value));
      }
    }
    for (const Node list : parts.each("required")) {
      for (const Json::Value& name : *list.value) field(name.asString()).is_required = true;
    }
    for (Field& each : shape.fields) each.shape = read(schemas[each.name], depth);

    for (const Node table : parts.each("patternProperties")) {
      for (const auto& [pattern, value] : members_of(*table.value)) {
        Json::Value test;
        test[Constraint::kPatternKeyword] = pattern;
        shape.patterns.push_back({compile(table, test), read({table.child(*value)}, depth)});
      }
    }
    std::vector<Node> others = parts.each("additionalProperties");
    if (!others.empty()) {
      const bool refused = std::ranges::any_of(others, [](Node n) { return *n.value == false; });
      shape.others = refused ? Shape::Others::kRefused : Shape::Others::kAllowed;
    }
    std::erase_if(others, [](Node other) { return other.value->isBool(); });
    if (!others.empty()) shape.element = read(others, depth);
    if (const Node names = parts.first("propertyNames")) {
      const std::shared_ptr<Shape> key = read({names}, depth);
      if (key->kind == Kind::kAny || key->is_kind_implied) key->kind = Kind::kString;
      key->is_kind_implied = false;
      shape.key = key;
    }
    if (shape.kind != Kind::kObject || !shape.fields.empty() || !shape.element) return;
    shape.kind = Kind::kMap;
    if (!shape.key) shape.key = std::make_shared<Shape>(Shape{.kind = Kind::kString});
  }

  void read_constraints(Node part, Shape& shape, std::size_t depth) {
    const auto add = [&](Node at, const std::vector<std::string>& keywords, std::string wanted) {
      shape.constraints.push_back(
          compile(at, refs_.written_out(part, keywords, depth), std::move(wanted)));
    };
    if (*part.value == false) add(part, {}, "remove it");
    for (const auto& [keyword, value] : members_of(*part.value)) {
      const Node node = part.child(*value);
      const bool is_choice = keyword == "anyOf" || keyword == "oneOf";
      if (keyword == "type" && shape.kind == Kind::kAny) {
        add(node, {keyword}, "give it the type at " + node.place().text());
      }
      std::optional<std::string> wanted = wanted_by(part, keyword);
      if (!wanted || (keyword == "enum" && shape.kind == Kind::kEnum)) continue;
      if (is_choice && beside_null(node)) continue;
      add(node,
          keyword == "if" ? std::vector<std::string>{"if", "then", "else"} : std::vector{keyword},
          std::move(*wanted));

      const auto branch = [&](const Json::Value& test, Node then) {
        if (then) shape.branches.push_back({compile(node, test), read({then}, depth)});
      };
      if (is_choice) {
        for (const Json::Value& each : *value) {
          branch(refs_.written_out(node.child(each), {}, depth), node.child(each));
        }
      } else if (keyword == "if") {
        Json::Value otherwise;
        branch(otherwise["not"] = refs_.written_out(node, {}, depth), part["then"]);
        branch(otherwise, part["else"]);
      }
    }
  }

  static std::shared_ptr<const Constraint> compile(Node at, const Json::Value& schema,
                                                   std::string wanted = "") {
    try {
      return std::make_shared<Constraint>(schema, std::move(wanted));
    } catch (const std::exception& error) {
      refuse(at, absl::StrCat("not valid JSON Schema (", error.what(), "); follow draft 7"));
    }
  }

  RefResolver refs_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::optional<Shape> read_shape(const Document& schema, DocumentCache& cache,
                                Diagnostics& diagnostics) {
  try {
    if (schema.error) throw SchemaError{*schema.error};
    return *ShapeReader(cache, diagnostics).read({{&schema, &schema.root()}}, 0);
  } catch (const SchemaError& error) {
    diagnostics.add(error.diagnostic);
    return std::nullopt;
  }
}

}  // namespace holm::content
