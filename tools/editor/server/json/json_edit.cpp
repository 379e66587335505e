#include "tools/editor/server/json/json_edit.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "libs/text/json_writer.hpp"
#include "tools/editor/server/json/container_text.hpp"

namespace holm::editor {
namespace {

using content::member_of;
using content::members_of;

// False if `wanted` differs from `list` by more than the order of that range.
bool reorder(ContainerText& list, const Json::Value& wanted, Json::ArrayIndex first,
             Json::ArrayIndex end) {
  for (Json::ArrayIndex i = first; i < end; ++i) {
    std::size_t found = i;
    while (found < end && !is_same(*list.items[found].source, wanted[i])) ++found;
    if (found == end) return false;
    if (found != i) list.swap(i, found);
  }
  return true;
}

class JsonEditor {
 public:
  explicit JsonEditor(const Document& document) : document_(document), style_(document) {}

  [[nodiscard]] ContainerText open(const Json::Value& container) const {
    return {document_, container, style_};
  }

  [[nodiscard]] std::string file_with(const Json::Value& old, const std::string& text) const {
    return std::string(document_.bytes())
        .replace(old.getOffsetStart(), document_.typed(old).size(), text);
  }

  [[nodiscard]] std::string respell(const Json::Value& old, const Json::Value& wanted) const {
    if (is_same(old, wanted)) return std::string(document_.typed(old));
    if (old.isObject() && wanted.isObject()) return respell_object(old, wanted);
    if (old.isArray() && wanted.isArray()) return respell_list(old, wanted);
    return on_one_line(wanted);
  }

  /// An object has a member to a line if its neighbour has.
  void insert(ContainerText& list, std::size_t index, const Json::Value& element) const {
    const Json::Value* model =
        list.items.empty() ? nullptr : list.items[index > 0 ? index - 1 : 0].source;
    std::string text = on_one_line(element);
    if (model != nullptr && model->isObject() && !model->empty() && element.isObject()) {
      const ContainerText like = open(*model);
      if (const std::string space = like.spacing(0); has_line_end(space) && !element.empty())
        text = absl::StrCat("{", space, members(element, space), like.closing_space(), "}");
    }
    list.insert(index, "", std::move(text));
  }

 private:
  [[nodiscard]] std::string key(const std::string& name) const {
    return absl::StrCat(text::json_string(name), ":", style_.space);
  }

  [[nodiscard]] std::string members(const Json::Value& object, const std::string& space) const {
    return absl::StrJoin(members_of(object), "," + space, [&](std::string* out, const auto& each) {
      absl::StrAppend(out, key(each.first), on_one_line(*each.second));
    });
  }

  [[nodiscard]] std::string on_one_line(const Json::Value& value) const {
    std::string text;
    switch (value.type()) {
      case Json::nullValue:
        return "null";
      case Json::stringValue:
        return text::json_string(value.asString());
      case Json::realValue:
        text::append_json_number(text, value.asDouble());
        return text;
      case Json::objectValue:
        if (value.empty()) return "{}";
        return absl::StrCat("{", style_.padding, members(value, style_.space), style_.padding, "}");
      case Json::arrayValue:
        for (const Json::Value& element : value)
          absl::StrAppend(&text, text.empty() ? "" : "," + style_.space, on_one_line(element));
        return absl::StrCat("[", text, "]");
      default:
        return value.asString();
    }
  }

  [[nodiscard]] std::string respell_object(const Json::Value& old,
                                           const Json::Value& wanted) const {
    ContainerText text = open(old);
    for (const auto& [name, value] : members_of(wanted)) {
      if (member_of(old, name) == nullptr)
        text.insert(text.items.size(), key(name), on_one_line(*value));
    }
    const auto had = members_of(old);
    for (std::size_t i = had.size(); i-- > 0;) {
      if (const Json::Value* kept = member_of(wanted, had[i].first)) {
        text.items[i].value = respell(*had[i].second, *kept);
      } else {
        text.remove(i);
      }
    }
    return text.text();
  }

  [[nodiscard]] std::string respell_list(const Json::Value& old, const Json::Value& wanted) const {
    Json::ArrayIndex first = 0;
    Json::ArrayIndex old_end = old.size();
    Json::ArrayIndex end = wanted.size();
    while (first < std::min(old_end, end) && is_same(old[first], wanted[first])) ++first;
    while (first < std::min(old_end, end) && is_same(old[old_end - 1], wanted[end - 1])) {
      --old_end;
      --end;
    }
    if (ContainerText sorted = open(old); end == old_end && reorder(sorted, wanted, first, end))
      return sorted.text();
    ContainerText text = open(old);
    for (Json::ArrayIndex i = first; i < end; ++i) {
      if (i < old_end) {
        text.items[i].value = respell(old[i], wanted[i]);
      } else {
        insert(text, i, wanted[i]);
      }
    }
    while (old_end > end) text.remove(--old_end);
    return text.text();
  }

  const Document& document_;
  Style style_;
};

}  // namespace

bool is_same(const Json::Value& left, const Json::Value& right) {
  if (left.isNumeric() && right.isNumeric()) {
    if (left.isInt64() && right.isInt64()) return left.asInt64() == right.asInt64();
    if (left.isUInt64() && right.isUInt64()) return left.asUInt64() == right.asUInt64();
    return left.asDouble() == right.asDouble();
  }
  if (left.type() != right.type() || left.size() != right.size()) return false;
  if (!left.isArray() && !left.isObject()) return left == right;
  for (auto one = left.begin(), other = right.begin(); one != left.end(); ++one, ++other) {
    if (one.name() != other.name() || !is_same(*one, *other)) return false;
  }
  return true;
}

std::string with_value(const Document& document, const Json::Value& old,
                       const Json::Value& wanted) {
  const JsonEditor editor(document);
  return editor.file_with(old, editor.respell(old, wanted));
}

std::string with_element(const Document& document, const Json::Value& list, std::size_t index,
                         const Json::Value& element) {
  const JsonEditor editor(document);
  ContainerText text = editor.open(list);
  editor.insert(text, index, element);
  return editor.file_with(list, text.text());
}

std::string with_copy(const Document& document, const Json::Value& list, std::size_t index,
                      const Json::Value& wanted) {
  const JsonEditor editor(document);
  ContainerText text = editor.open(list);
  text.insert(index + 1, "", editor.respell(*text.items[index].source, wanted));
  return editor.file_with(list, text.text());
}

std::string without_element(const Document& document, const Json::Value& list, std::size_t index) {
  const JsonEditor editor(document);
  ContainerText text = editor.open(list);
  text.remove(index);
  return editor.file_with(list, text.text());
}

std::string with_element_moved(const Document& document, const Json::Value& list, std::size_t from,
                               std::size_t to) {
  const JsonEditor editor(document);
  ContainerText text = editor.open(list);
  for (; from < to; ++from) text.swap(from, from + 1);
  for (; from > to; --from) text.swap(from - 1, from);
  return editor.file_with(list, text.text());
}

std::string with_member_renamed(const Document& document, const Json::Value& member,
                                const std::string& name) {
  const auto [begin, end] = document.key_of(member);
  return std::string(document.bytes()).replace(begin, end - begin, text::json_string(name));
}

}  // namespace holm::editor
