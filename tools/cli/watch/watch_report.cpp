#include "tools/cli/watch/watch_report.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "tools/cli/console.hpp"
#include "tools/game/text/text_library.hpp"

namespace holm::tools {

void WatchReport::failed(const std::string& message, bool is_running) const {
  say(message + (is_running ? "\nNot swapped; the game goes on as it was" : ""));
  print_event("failed", ", \"message\": " + json_string(message));
}

void WatchReport::built() const { print_event("built", ""); }

void WatchReport::refused(int pid, const std::string& message) const {
  say(message + "\nNot swapped; the game goes on as it was");
  print_event("refused", absl::StrCat(", \"pid\": ", pid, ", \"message\": ", json_string(message)));
}

void WatchReport::accepted(int pid, const v1::SwapReply& reply) const {
  const auto add_word = [](std::string* out, const std::string& word) {
    append_json_string(*out, word);
  };
  std::string members = absl::StrCat(", \"pid\": ", pid, ", \"tick\": ", reply.tick(),
                                     ", \"pause_seconds\": ", reply.pause_seconds());
  std::vector<std::string> phrases;
  for (const auto& [verb, names] : {std::pair{"swapped", &reply.swapped()},
                                    {"added", &reply.added()},
                                    {"removed", &reply.removed()},
                                    {"migrated", &reply.migrated()}}) {
    absl::StrAppend(&members, ", \"", verb, "\": [", absl::StrJoin(*names, ", ", add_word), "]");
    if (!names->empty()) phrases.push_back(absl::StrCat(verb, " ", absl::StrJoin(*names, ", ")));
  }
  if (!phrases.empty()) {
    say(absl::StrFormat("At tick %d, %s (took %.2f s; the game paused for %.1f ms)", reply.tick(),
                        absl::StrJoin(phrases, "; "), seconds(), reply.pause_seconds() * 1000));
  }
  print_event("accepted", members);
}

double WatchReport::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void WatchReport::print_event(const char* result, const std::string& members) const {
  if (!json_) return;
  print(absl::StrCat("{\"result\": \"", result, "\", \"seconds\": ", seconds(), members, "}\n"));
}

}  // namespace holm::tools
