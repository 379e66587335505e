#include "tools/game/input/input_script.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "holm/v1/game.pb.h"
#include "tools/game/input/input_script_posts.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr std::uint64_t kLatestTick = std::uint64_t{1} << 40U;

// The offset of the first of `letters` that is not within double quotes, or else the size.
std::size_t find_unquoted(absl::string_view text, std::string_view letters) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!quoted && letters.find(text[at]) != std::string_view::npos) return at;
    if (text[at] == '"') quoted = !quoted;
    if (quoted && text[at] == '\\') ++at;
  }
  return text.size();
}

bool is_quoted(std::string_view word) {
  return word.size() > 1 && word.starts_with('"') && word.ends_with('"');
}

/// What is left of one line. Its first error ends it, as an Error.
class Words {
 public:
  explicit Words(absl::string_view line)
      : rest_(absl::StripAsciiWhitespace(line.substr(0, find_unquoted(line, "#")))) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  /// `wanted` says what to write if the line has ended.
  std::string next(const char* wanted) {
    if (empty()) throw Error(absl::StrCat("the line ends too soon; add ", wanted));
    std::string word(
        rest_.substr(0, rest_[0] == '{' ? rest_.size() : find_unquoted(rest_, " \t{")));
    if (word[0] != '{' && word[0] != '"' && word.find("\u00A0") != std::string::npos) {
      throw Error("there is a no-break space here; type an ordinary one");
    }
    rest_ = absl::StripLeadingAsciiWhitespace(rest_.substr(word.size()));
    return word;
  }

  std::string rest() { return std::string(std::exchange(rest_, {})); }

 private:
  absl::string_view rest_;
};

class ScriptReader {
 public:
  ScriptReader(const ScriptPosts& posts, std::uint32_t tick_rate)
      : posts_(posts), tick_rate_(tick_rate) {}

  void read(Words words) {
    const std::string time = words.next("a time");
    tick_ = time.starts_with('+') ? tick_ + ticks(time.substr(1)) : ticks(time);

    std::string verb = words.next(R"(what happens then, such as "press jump")");
    player_.reset();
    if (verb == "player") {
      player_ = player(words.next("the player's number"));
      verb = words.next(R"(what the player does, such as "press jump")");
    }
    act(verb, words);
    if (!words.empty()) {
      throw Error(absl::StrCat("there is more than ", quote(verb), " takes: ", quote(words.rest()),
                               "; remove it, or put # before it"));
    }
  }

  std::map<std::uint64_t, v1::ScriptedPosts>& script() { return script_; }

 private:
  void act(const std::string& verb, Words& words) {
    constexpr const char* kTarget = "an action or a control";
    if (verb == "press" || verb == "release") {
      signal(tick_, words.next(kTarget), verb == "press" ? 1 : 0);
    } else if (verb == "tap" || verb == "hold") {
      const std::string target = words.next(kTarget);
      signal(tick_, target, 1);
      signal(tick_ + (verb == "hold" ? ticks(words.next("how long, such as 0.5s")) : 0), target, 0);
    } else if (verb == "axis") {
      const std::string target = words.next(kTarget);
      signal(tick_, target, value(words.next("a value, such as -0.5")));
    } else if (verb == "release-all") {
      send(tick_, "input.Signal",
           absl::StrCat(R"({"kind":"release_all","player":)", player_.value_or(1), "}"));
    } else if (verb == "join") {
      const std::string name = words.rest();
      send(tick_, "player.Join",
           absl::StrCat(R"({"number":)", player_.value_or(0), R"(,"name":)",
                        is_quoted(name) ? name : json_string(name), "}"));
    } else if (verb == "leave") {
      send(tick_, "player.Leave", absl::StrCat(R"({"number":)", player_.value_or(1), "}"));
    } else if (verb == "send" || verb == "call") {
      if (player_) {
        throw Error(absl::StrCat(quote(verb), R"( is not for one player; remove "player )",
                                 *player_, R"(", and give the number as a field)"));
      }
      const std::string name = words.next(verb == "send" ? "an event" : "a manual system");
      add(tick_,
          verb == "send" ? posts_.send(name, words.rest()) : posts_.call(name, words.rest()));
    } else {
      static const std::vector<std::string> kVerbs{"press", "release",     "tap",   "hold",
                                                   "axis",  "release-all", "join",  "leave",
                                                   "send",  "call",        "player"};
      throw Error(absl::StrCat("a script cannot ", quote(verb), "; ",
                               suggest_or_list(verb, kVerbs, "words after a time")));
    }
  }

  void signal(std::uint64_t tick, const std::string& name, float value) {
    posts_.require("input");
    std::string json = absl::StrCat(R"({"player":)", player_.value_or(1), R"(,"value":)");
    append_json_number(json, value);
    if (std::ranges::count(posts_.controls(), name) > 0) {
      absl::StrAppend(&json, R"(,"kind":"control","control":)", json_string(name));
    } else if (is_quoted(name) || std::ranges::count(posts_.actions(), name) > 0) {
      absl::StrAppend(&json, R"(,"kind":"action","action":)",
                      is_quoted(name) ? name : json_string(name));
    } else {
      throw Error(absl::StrCat("no action or control ", quote(name), "; ", way_to(name)));
    }
    send(tick, "input.Signal", json + "}");
  }

  [[nodiscard]] std::string way_to(const std::string& name) const {
    const std::string key = "key_" + absl::AsciiStrToLower(name);
    if (std::ranges::count(posts_.controls(), key) > 0) return "did you mean " + quote(key) + "?";
    std::vector<std::string> known = posts_.actions();
    known.insert(known.end(), posts_.controls().begin(), posts_.controls().end());
    return suggest(name, known,
                   "add it to the bindings of [options.input], or put it in double quotes if a "
                   "system binds it");
  }

  void send(std::uint64_t tick, const std::string& event, const std::string& json) {
    posts_.require(event.substr(0, event.find('.')));
    add(tick, posts_.send(event, json));
  }

  void add(std::uint64_t tick, v1::Post post) { *script_[tick].add_posts() = std::move(post); }

  [[nodiscard]] std::uint64_t ticks(const std::string& word) const {
    double count = -1;
    absl::Duration time;
    if (!word.empty() && std::ranges::all_of(word, absl::ascii_isdigit)) {
      if (!absl::SimpleAtod(word, &count)) count = -1;
    } else if (!word.starts_with('-') && absl::ParseDuration(word, &time)) {
      count = std::round(absl::ToDoubleSeconds(time * tick_rate_));
    }
    if (count < 0) {
      throw Error(absl::StrCat(quote(word), " is not a time; write a whole number of ticks, ",
                               "such as 30, or a time with a unit, such as 0.5s or 250ms"));
    }
    if (count > kLatestTick) {
      throw Error(
          absl::StrCat(quote(word), " is too long a time; the limit is ", kLatestTick, " ticks"));
    }
    return static_cast<std::uint64_t>(count);
  }

  static std::uint32_t player(const std::string& word) {
    std::uint32_t number = 0;
    if (absl::SimpleAtoi(word, &number) && number > 0) return number;
    throw Error(quote(word) + " is not a player's number; write 1 for the first player");
  }

  static float value(const std::string& word) {
    float number = 0;
    if (absl::SimpleAtof(word, &number) && std::isfinite(number)) return number;
    throw Error(quote(word) + " is not a value; write a number, such as -0.5");
  }

  const ScriptPosts& posts_;
  std::uint32_t tick_rate_;
  std::uint64_t tick_ = 0;               ///< Of the line in hand.
  std::optional<std::uint32_t> player_;  ///< If that line names one.
  std::map<std::uint64_t, v1::ScriptedPosts> script_;
};

}  // namespace

void compile_input_script(const TextFile& file, std::span<const v1::Declarations> packages,
                          v1::GameSpec& game) {
  ErrorList errors;
  Place place{file.name, 0};
  const ScriptPosts posts(packages, game);
  ScriptReader reader(posts, game.tick_rate() == 0 ? 60 : game.tick_rate());
  for (const absl::string_view line : absl::StrSplit(file.text, '\n')) {
    ++place.line;
    try {
      if (const Words words(line); !words.empty()) reader.read(words);
    } catch (const Error& error) {
      for (const absl::string_view cause : absl::StrSplit(error.what(), '\n')) {
        errors.add(place, std::string(cause));
      }
    }
  }
  errors.raise();

  game.clear_script();
  for (auto& [tick, scripted] : reader.script()) {
    scripted.set_tick(tick);
    *game.add_script() = std::move(scripted);
  }
}

}  // namespace holm::tools
