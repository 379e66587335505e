#include "tools/game/text/settings.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tools/game/text/text_library.hpp"

namespace holm::tools {
namespace {

// toml++ recurses once for each part of a dotted key, so this is what bounds its stack.
constexpr std::ptrdiff_t kMostDots = 16'384;
constexpr int kDeepest = 32;

// toml++ says "Error while parsing <thing>: <cause>".
std::string explain(std::string_view description) {
  if (const std::size_t colon = description.find(": "); colon != std::string_view::npos) {
    description.remove_prefix(colon + 2);
  }
  const auto mentions = [&](std::string_view words) {
    return description.find(words) != std::string_view::npos;
  };
  const char* way_out = "check the quotes, commas and brackets here";
  if (mentions("redefine")) {
    way_out = "keep one of the two";
  } else if (mentions("u00A0")) {
    way_out = "that is a no-break space, so type an ordinary one";
  } else if (mentions("escape sequence") || mentions("unicode scalar")) {
    way_out = "write paths with / and a backslash as \\\\";
  } else if (mentions("value type") || mentions("'true'") || mentions("'false'") ||
             mentions("'nan'") || mentions("'inf'")) {
    way_out = "write text in straight double quotes, and true and false in lower case";
  }
  return absl::StrCat("not valid TOML: ", std::string(description), "; ", way_out);
}

}  // namespace

class SettingConverter {
 public:
  SettingConverter(const std::string& file, ErrorList& errors) : file_(file), errors_(errors) {}

  Setting convert(const toml::node& node, const std::string& key, std::size_t line, int depth) {
    using Kind = Setting::Kind;
    Setting setting;
    setting.errors_ = &errors_;
    setting.key_ = key;
    setting.place_ = {file_, std::max<std::size_t>(line, 1)};
    if (depth > kDeepest) {
      setting.text_ = "null";
      errors_.add(setting.place_,
                  absl::StrCat("nested too deeply; the limit is ", kDeepest, " levels"));
    } else if (const toml::table* table = node.as_table()) {
      setting.kind_ = Kind::kTable;
      setting.found_ = "a table";
      for (const auto& [name, value] : *table) {
        setting.children_.push_back(
            convert(value, std::string(name.str()), name.source().begin.line, depth + 1));
      }
    } else if (const toml::array* list = node.as_array()) {
      setting.kind_ = Kind::kList;
      setting.found_ = "a list";
      for (const toml::node& item : *list) {
        setting.children_.push_back(convert(item, key, item.source().begin.line, depth + 1));
      }
    } else if (const auto* text = node.as_string()) {
      setting.kind_ = Kind::kString;
      setting.text_ = text->get();
      setting.found_ = quote(setting.text_);
    } else if (const auto* number = node.as_integer()) {
      setting.kind_ = Kind::kInteger;
      setting.number_ = number->get();
      setting.found_ = setting.text_ = std::to_string(setting.number_);
    } else if (const auto* flag = node.as_boolean()) {
      setting.kind_ = Kind::kBoolean;
      setting.number_ = flag->get() ? 1 : 0;
      setting.found_ = setting.text_ = flag->get() ? "true" : "false";
    } else if (const auto* real = node.as_floating_point()) {
      append_json_number(setting.text_, real->get());
      setting.found_ = "a number with a fraction";
    } else {
      std::ostringstream date;
      date << toml::node_view<const toml::node>(node);
      setting.text_ = json_string(date.str());
      setting.found_ = "a date or time";
    }
    return setting;
  }

 private:
  const std::string& file_;
  ErrorList& errors_;
};

std::optional<Setting> Setting::read(const fs::path& path, const fs::path& game_folder,
                                     ErrorList& errors, std::size_t limit) {
  const std::optional<TextFile> file = TextFile::read(path, game_folder, limit, errors);
  if (!file) return std::nullopt;
  if (std::ranges::count(file->text, '.') > kMostDots) {
    errors.add({file->name}, absl::StrCat("the file has too many dots; the limit is ", kMostDots));
    return std::nullopt;
  }
  try {
    return SettingConverter(file->name, errors).convert(toml::parse(file->text), "", 1, 0);
  } catch (const toml::parse_error& error) {
    errors.add({file->name, error.source().begin.line}, explain(error.description()));
    return std::nullopt;
  }
}

const Setting* Setting::find(const std::string& key) const {
  if (!is_table()) return nullptr;
  const auto found = std::ranges::find(children_, key, &Setting::key_);
  return found == children_.end() ? nullptr : &*found;
}

std::span<const Setting> Setting::members() const {
  if (!expect(Kind::kTable, absl::StrCat("a table, as under [", key_, "]"))) return {};
  return children_;
}

std::span<const Setting> Setting::items() const {
  if (!expect(Kind::kList, R"(a list, such as ["a", "b"])")) return {};
  return children_;
}

void Setting::allow_only(const std::vector<std::string>& keys) const {
  for (const Setting& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    errors_->add(member.place_, absl::StrCat("unknown key ", quote(member.key_),
                                             key_.empty() ? "" : " in " + quote(key_), "; ",
                                             suggest_or_list(member.key_, keys, "keys")));
  }
}

std::optional<LocatedText> Setting::word() const {
  if (!expect(Kind::kString, "text in double quotes")) return std::nullopt;
  if (text_.find('\0') != std::string::npos) {
    errors_->add(place_, quote(key_) + " holds a null character; remove it");
    return std::nullopt;
  }
  return LocatedText{text_, place_};
}

std::vector<LocatedText> Setting::words() const {
  std::vector<LocatedText> words;
  for (const Setting& item : items()) {
    if (std::optional<LocatedText> word = item.word()) words.push_back(std::move(*word));
  }
  return words;
}

std::optional<bool> Setting::flag() const {
  if (!expect(Kind::kBoolean, "true or false, without quotes")) return std::nullopt;
  return number_ != 0;
}

std::optional<std::int64_t> Setting::integer(std::int64_t least, std::int64_t most) const {
  const std::string wanted = absl::StrCat("a whole number from ", least, " to ", most);
  if (!expect(Kind::kInteger, wanted)) return std::nullopt;
  if (number_ >= least && number_ <= most) return number_;
  refuse(wanted);
  return std::nullopt;
}

std::optional<double> Setting::seconds() const {
  const std::string wanted = R"(a time from "1ms" to "24h", such as "5s" or "250ms")";
  if (!expect(Kind::kString, wanted)) return std::nullopt;
  absl::Duration duration;
  if (absl::ParseDuration(absl::StrReplaceAll(text_, {{" ", ""}}), &duration) &&
      duration >= absl::Milliseconds(1) && duration <= absl::Hours(24)) {
    return absl::ToDoubleSeconds(duration);
  }
  refuse(wanted);
  return std::nullopt;
}

std::optional<std::uint64_t> Setting::bytes() const {
  static const std::map<std::string, double> kUnits{
      {"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  const std::string wanted = R"(a size from "16MiB" to "64TiB", such as "2GiB" or "500MB")";
  if (!expect(Kind::kString, wanted)) return std::nullopt;
  const std::string text = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text_));
  for (const auto& [name, unit] : kUnits) {
    absl::string_view digits = text;
    if (double number = 0; absl::ConsumeSuffix(&digits, name) &&
                           absl::SimpleAtod(digits, &number) && number * unit >= 0x1p24 &&
                           number * unit <= 0x1p46)
      return static_cast<std::uint64_t>(number * unit);
  }
  refuse(wanted);
  return std::nullopt;
}

TextFile Setting::json() const {
  TextFile out{.name = place_.file, .origins = {place_}};
  append_json(out);
  return out;
}

// Every value starts a line, so that each has a place of its own.
void Setting::append_json(TextFile& out) const {
  if (kind_ != Kind::kList && !is_table()) {
    out.text += kind_ == Kind::kString ? json_string(text_) : text_;
    return;
  }
  out.text += is_table() ? '{' : '[';
  for (const Setting& child : children_) {
    out.text += &child == children_.data() ? "\n" : ",\n";
    out.origins.push_back(child.place_);
    if (is_table()) absl::StrAppend(&out.text, json_string(child.key_), ": ");
    child.append_json(out);
  }
  out.text += is_table() ? '}' : ']';
}

void Setting::refuse(const std::string& wanted) const {
  errors_->add(place_, absl::StrCat(quote(key_), " cannot be ", found_, "; write ", wanted));
}

bool Setting::expect(Kind kind, const std::string& wanted) const {
  if (kind_ == kind) return true;
  refuse(wanted);
  return false;
}

}  // namespace holm::tools
