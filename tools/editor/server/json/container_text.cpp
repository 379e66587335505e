#include "tools/editor/server/json/container_text.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace holm::editor {
namespace {

constexpr const char* kSpace = " \t\r\n";
constexpr const char* kLineEnds = "\r\n";
constexpr std::size_t kNone = std::string::npos;

bool is_blank(const std::string& gap) { return gap.find_first_not_of(kSpace) == kNone; }

std::string up_to_last_comment(const std::string& gap) {
  return gap.substr(0, gap.find_last_not_of(kSpace) + 1);
}

bool starts_with_line_end(const std::string& gap) {
  const std::size_t first = gap.find_first_not_of(" \t");
  return first != kNone && has_line_end(gap.substr(first, 1));
}

std::string last_indent(const std::string& gap) {
  const std::string line = gap.substr(gap.find_last_of(kLineEnds) + 1);
  return line.substr(0, line.find_first_not_of(kSpace));
}

// The first `//` or line end that is not inside a /* comment */.
std::size_t find_break(const std::string& gap, std::size_t from) {
  std::size_t at = gap.find_first_of("/\r\n", from);
  while (at != kNone && gap.compare(at, 2, "/*") == 0)
    at = gap.find_first_of("/\r\n", gap.find("*/", at + 2) + 2);
  return at;
}

std::size_t first_line_end(const std::string& gap, std::size_t from = 0) {
  const std::size_t at = find_break(gap, from);
  return at == kNone ? kNone : gap.find_first_of(kLineEnds, at);
}

bool ends_in_line_comment(const std::string& gap) {
  std::size_t line = 0;
  for (std::size_t end = first_line_end(gap); end != kNone; end = first_line_end(gap, line))
    line = end + 1;
  return find_break(gap, line) != kNone;
}

std::string take_comments_from(std::string& gap, std::size_t end) {
  std::string comments = up_to_last_comment(gap.substr(0, end));
  gap.erase(0, comments.size());
  return comments;
}

// What stays between two items once the one between them has gone. A `//` keeps its line end.
std::string join_gaps(const std::string& before, const std::string& after) {
  if (starts_with_line_end(after)) return up_to_last_comment(before) + after;
  return before + after.substr(std::min(after.find_first_not_of(kSpace), after.size()));
}

}  // namespace

bool has_line_end(std::string_view text) { return text.find_first_of(kLineEnds) != kNone; }

Style::Style(const content::Document& document) {
  const std::string& bytes = document.bytes();
  if (const std::size_t at = bytes.find_first_of(kLineEnds); at != kNone) {
    line_end = bytes.substr(at, bytes.compare(at, 2, "\r\n") == 0 ? 2 : 1);
  }
  const auto has = [&](const char* text) { return document.plain().find(text) != kNone; };
  if (has("\":") && !has("\": ")) space.clear();
  if (has("{\"") && !has("{ \"")) padding.clear();
}

ContainerText::ContainerText(const content::Document& document, const Json::Value& container,
                             const Style& style)
    : style_(style), is_object_(container.isObject()), is_root_(&container == &document.root()) {
  std::vector<const Json::Value*> values;
  values.reserve(container.size());
  for (const Json::Value& value : container) values.push_back(&value);
  std::ranges::sort(values, {}, &Json::Value::getOffsetStart);

  std::size_t at = container.getOffsetStart() + 1;
  const auto take_until = [&](std::size_t end) {
    const std::size_t begin = std::exchange(at, end);
    return document.bytes().substr(begin, end - begin);
  };
  for (const Json::Value* value : values) {
    Item& item = items.emplace_back(Item{.source = value});
    item.lead = take_until(is_object_ ? document.key_of(*value).first : value->getOffsetStart());
    item.key = take_until(value->getOffsetStart());
    item.value = take_until(value->getOffsetLimit());
    if (value == values.back()) break;
    item.trail = take_until(document.plain().find(',', at));
    ++at;
  }
  closing_ = take_until(container.getOffsetLimit() - 1);
}

std::string ContainerText::spacing(std::size_t index) const {
  const std::string& lead = items[index].lead;
  if (!has_line_end(lead)) return index > 0 && lead.empty() ? "" : style_.space;
  return style_.line_end + last_indent(lead);
}

std::string ContainerText::closing_space() const {
  return closing_.substr(up_to_last_comment(closing_).size());
}

void ContainerText::insert(std::size_t index, std::string key, std::string value) {
  Item item{.key = std::move(key), .value = std::move(value)};
  if (items.empty() && closing_.empty()) {
    closing_ = is_object_ ? style_.padding : is_root_ ? style_.line_end : "";
    item.lead = closing_ + (has_line_end(closing_) ? "  " : "");
  } else if (index == items.size()) {
    // A comment at the end stays with the item that it follows.
    const std::string comments = up_to_last_comment(closing_);
    closing_ = closing_space();
    std::string space = index > 0 ? spacing(index - 1) : closing_;
    if (has_line_end(closing_) && (index == 0 || (!comments.empty() && !has_line_end(space))))
      space = closing_ + "  ";
    item.lead = comments + space;
  } else if (std::string& next = items[index].lead; has_line_end(next)) {
    // So does one on the line before, and those on lines of their own stay with the next.
    const std::size_t end = next.find_first_of(kLineEnds);
    item.lead = spacing(index);
    if (next.find("/*") > end) {
      item.lead.insert(0, next, 0, end);
      next.erase(0, end);
    }
  } else {
    item.lead = std::exchange(next, spacing(index > 0 || items.size() == 1 ? index : 1));
  }
  items.insert(items.begin() + index, std::move(item));
}

void ContainerText::remove(std::size_t index) {
  const Item gone = std::move(items[index]);
  items.erase(items.begin() + index);
  const std::string gap = gone.lead + (is_blank(gone.trail) ? "" : gone.trail);
  if (index < items.size()) {
    std::string& next = items[index].lead;
    next = index == 0 && is_blank(next) ? gap : join_gaps(gap, next);
    return;
  }
  if (!is_blank(gap)) closing_ = join_gaps(gap, closing_);
  if (index > 0) closing_.insert(0, std::exchange(items.back().trail, ""));
  if (index == 0 && is_blank(closing_)) closing_.clear();
}

void ContainerText::swap(std::size_t one, std::size_t other) {
  const Comments of_one = take_comments(one);
  const Comments of_other = take_comments(other);
  std::swap(items[one].key, items[other].key);
  std::swap(items[one].value, items[other].value);
  std::swap(items[one].source, items[other].source);
  put_above(one, of_other);
  put_above(other, of_one);
  put_after(one, of_other);
  put_after(other, of_one);
}

std::string& ContainerText::gap_after(std::size_t index) {
  return index + 1 < items.size() ? items[index + 1].lead : closing_;
}

std::string ContainerText::joined(const std::string& comments, const std::string& rest) const {
  const bool needs_end = ends_in_line_comment(comments) && !starts_with_line_end(rest);
  return absl::StrCat(comments, needs_end ? style_.line_end : "", rest);
}

ContainerText::Comments ContainerText::take_comments(std::size_t index) {
  Comments comments;
  // The lead's first line ends the line of the item before, or of the bracket.
  std::string& lead = items[index].lead;
  const std::size_t line = first_line_end(lead);
  if (const std::size_t first = lead.find('/', line == kNone ? 0 : line); first != kNone) {
    comments.above = lead.substr(first);
    lead.erase(first);
  }
  comments.before_comma = take_comments_from(items[index].trail, kNone);
  std::string& next = gap_after(index);
  if (const std::size_t end = first_line_end(next); end != kNone || &next == &closing_)
    comments.after_comma = take_comments_from(next, end);
  return comments;
}

void ContainerText::put_above(std::size_t index, const Comments& comments) {
  std::string& lead = items[index].lead;
  if (first_line_end(comments.above) != kNone && first_line_end(lead) == kNone)
    lead = style_.line_end + last_indent(comments.above);
  lead += comments.above;
}

void ContainerText::put_after(std::size_t index, const Comments& comments) {
  std::string& next = gap_after(index);
  std::string& trail = &next == &closing_ ? closing_ : items[index].trail;
  // After the comma, with no line end to follow, it would read as the next item's.
  const bool ends_line =
      first_line_end(next) != kNone || ends_in_line_comment(comments.after_comma);
  std::string& home = ends_line ? next : trail;
  home = joined(comments.after_comma, home);
  trail = joined(comments.before_comma, trail);
}

std::string ContainerText::text() const {
  std::string text = is_object_ ? "{" : "[";
  for (const Item& item : items) {
    if (&item != items.data()) text += ',';
    absl::StrAppend(&text, item.lead, item.key, item.value, item.trail);
  }
  return absl::StrCat(text, closing_, is_object_ ? "}" : "]");
}

}  // namespace holm::editor
