#include "tools/building/recipe/compile_commands.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/game/text/text_library.hpp"

namespace holm::tools {

std::string compilation_database(const std::vector<CompileCommand>& commands) {
  const auto add_entry = [](std::string* out, const CompileCommand& command) {
    const auto add_word = [](std::string* list, const std::string& word) {
      append_json_string(*list, word);
    };
    absl::StrAppend(out, "\n  {\"directory\": ", json_string(command.directory.string()),
                    ", \"file\": ", json_string(command.file.string()), ", \"arguments\": [",
                    absl::StrJoin(command.arguments, ", ", add_word), "]}");
  };
  return absl::StrCat("[", absl::StrJoin(commands, ",", add_entry), "\n]\n");
}

std::vector<std::string> read_depfile(const std::string& text) {
  std::vector<std::string> words(1);
  for (std::size_t at = text.find(':') + 1; at < text.size(); ++at) {
    const char letter = text[at];
    const char next = text[at + 1];
    if ((letter == '\\' && (next == ' ' || next == '#')) || (letter == '$' && next == '$')) {
      words.back() += text[++at];
    } else if (letter == ' ' || letter == '\n' || (letter == '\\' && next == '\n')) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace holm::tools
