#include "tests/plugins/witness_game.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace holm::tools {

void copy_built_game(const GameFolder& game, const std::string& name) {
  std::filesystem::copy(std::filesystem::path(HOLM_BUILT_GAMES) / name, game.path(),
                        std::filesystem::copy_options::recursive);
}

Lines lines_after(const std::string& start, const Result& result) {
  Lines lines;
  std::istringstream output(result.output);
  for (std::string line; std::getline(output, line);) {
    if (line.starts_with(start)) lines.push_back(line.substr(start.size()));
  }
  return lines;
}

std::vector<Json::Value> values_of(const std::string& component, const Json::Value& dump) {
  std::vector<Json::Value> values;
  for (const Json::Value& entity : dump["entities"]) {
    if (entity["components"].isMember(component)) values.push_back(entity["components"][component]);
  }
  return values;
}

WitnessGame::WitnessGame(const std::string& settings, const std::string& scene) {
  copy_built_game(*this, "witness");
  write("game.toml", read("game.toml") +
                         "world = 'start.json'\ntick_rate = 50\nfaults.deadline = '60s'\n" +
                         settings);
  write("start.json", scene);
}

Result WitnessGame::attempt(const std::string& script, int ticks, const Lines& flags) {
  write("script.txt", script);
  Lines arguments{"run",     "--headless",       "--ticks", std::to_string(ticks),
                  "--input", path("script.txt"), "--dump",  path("dump.json")};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return result_ = run_holm(*this, arguments);
}

void WitnessGame::play(const std::string& script, int ticks, const Lines& flags) {
  EXPECT_EQ(attempt(script, ticks, flags).status, 0) << result_.errors << result_.output;
}

void WitnessGame::play_frames() {
  result_ = run_holm(*this, {"run", "--dump", path("dump.json")});
  EXPECT_EQ(result_.status, 0) << result_.errors << result_.output;
}

Lines WitnessGame::saw(const std::string& topic) const {
  return lines_after("[witness] " + topic + " ", result_);
}

std::vector<Json::Value> WitnessGame::all(const std::string& component) const {
  return values_of(component, read_json("dump.json"));
}

}  // namespace holm::tools
