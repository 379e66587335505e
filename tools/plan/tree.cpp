#include "tools/plan/tree.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

// By package. The game is the node with the empty name.
struct Node {
  std::string label;
  std::vector<std::string> branches;
};
using Graph = std::map<std::string, Node>;

Graph graph_of(const GameFile& game, const Composition& composition) {
  Graph graph{{"", {game.name}}};
  for (const std::string& name : composition.listed) {
    std::vector<std::string>& listed = graph[""].branches;
    if (std::ranges::count(listed, name) == 0) listed.push_back(name);
  }
  for (const Package& package : composition.packages) {
    const Manifest& manifest = package.manifest;
    Node& node = graph[manifest.name];
    node.label = absl::StrCat(manifest.name, " ", manifest.version.value_or(Version()).text, " (",
                              package.location(game.folder), ")");
    for (const Requirement& dependency : manifest.deps) {
      if (!composition.absent.contains(dependency.name)) node.branches.push_back(dependency.name);
    }
  }
  return graph;
}

void draw(const Graph& graph, const std::string& name, const std::string& margin,
          std::set<std::string>& drawn, std::string& text) {
  const Node& node = graph.at(name);
  const bool is_repeat = !drawn.insert(name).second && !node.branches.empty();
  absl::StrAppend(&text, node.label, is_repeat ? " (*)\n" : "\n");
  if (is_repeat) return;
  for (const std::string& branch : node.branches) {
    const bool is_last = &branch == &node.branches.back();
    absl::StrAppend(&text, margin, is_last ? "└── " : "├── ");
    draw(graph, branch, margin + (is_last ? "    " : "│   "), drawn, text);
  }
}

std::string drawing(const Graph& graph, const std::string& root) {
  std::set<std::string> drawn;
  std::string text;
  draw(graph, root, "", drawn, text);
  return text;
}

}  // namespace

std::string tree_text(const GameFile& game, const Composition& composition) {
  return drawing(graph_of(game, composition), "");
}

std::string inverted_tree_text(const GameFile& game, const Composition& composition,
                               const std::string& package) {
  Graph inverted;
  std::vector<std::string> known;
  for (const auto& [name, node] : graph_of(game, composition)) {
    inverted[name].label = node.label;
    for (const std::string& branch : node.branches) inverted[branch].branches.push_back(name);
    if (!name.empty()) known.push_back(name);
  }
  if (std::ranges::count(known, package) > 0) return drawing(inverted, package);
  throw Error(absl::StrCat("the game has no package ", quote(package), "; ",
                           suggest_or_list(package, known, "packages")));
}

std::string tree_json(const GameFile& game, const Composition& composition) {
  const Graph graph = graph_of(game, composition);
  const auto deps_of = [&](const std::string& name) {
    const auto add = [](std::string* out, const std::string& word) {
      append_json_string(*out, word);
    };
    return "[" + absl::StrJoin(graph.at(name).branches, ", ", add) + "]";
  };
  std::vector<std::string> entries;
  entries.reserve(composition.packages.size());
  for (const Package& package : composition.packages) {
    const Manifest& manifest = package.manifest;
    entries.push_back(absl::StrCat("    ", json_string(manifest.name), ": {\"version\": ",
                                   json_string(manifest.version.value_or(Version()).text),
                                   ", \"source\": \"", package.origin.word(),
                                   "\", \"folder\": ", json_string(manifest.folder.string()),
                                   ", \"deps\": ", deps_of(manifest.name), "}"));
  }
  return absl::StrCat("{\n  \"name\": ", json_string(game.name), ",\n  \"deps\": ", deps_of(""),
                      ",\n  \"packages\": {\n", absl::StrJoin(entries, ",\n"), "\n  }\n}\n");
}

}  // namespace holm::tools
