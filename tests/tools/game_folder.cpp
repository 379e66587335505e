#include "tests/tools/game_folder.hpp"

#include <json/reader.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "tools/game/text/text_library.hpp"
#include "tools/os/file.hpp"

namespace holm::tools {

GameFolder::GameFolder(const std::string& name) : path_(fs::canonical(temporary_.path()) / name) {
  fs::create_directories(path_);
}

fs::path GameFolder::path(const std::string& file) const {
  return file.empty() ? path_ : path_ / file;
}

void GameFolder::write(const std::string& file, const std::string& text) const {
  write_file(path(file), text);
}

std::string GameFolder::read(const std::string& file) const {
  return read_file(path(file)).value_or("");
}

Json::Value GameFolder::read_json(const std::string& file) const { return parse_json(read(file)); }

std::vector<std::string> GameFolder::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path(folder), ignored)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

void GameFolder::add_package(const std::string& name, const std::string& rest) const {
  write("plugins/" + name + "/manifest.toml", "name = \"" + name + "\"\n" + rest);
}

void GameFolder::use_specimen(const std::string& scene, const std::string& settings) const {
  write("game.toml", "name = 'test'\nworld = 'start.json'\nplugins = ['plugins/*']\n" + settings);
  write("start.json", scene);
  add_package("specimen", "run = [" + json_string(HOLM_SPECIMEN) + "]\n");
}

void GameFolder::use_bouncing() const {
  for (const char* part : {"game.toml", "plugins", "scenes"}) {
    fs::copy(fs::path(HOLM_BOUNCING) / part, path(part), fs::copy_options::recursive);
  }
}

Json::Value parse_json(const std::string& text) {
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  std::istringstream stream(text);
  Json::Value value;
  std::string errors;
  if (!Json::parseFromStream(builder, stream, &value, &errors)) {
    throw std::runtime_error(errors + "in: " + text.substr(0, 2000));
  }
  return value;
}

Json::Value Result::json() const {
  if (output.empty()) throw std::runtime_error("no output; the errors are: " + errors);
  return parse_json(output);
}

Holm::Holm(const GameFolder& game, const std::vector<std::string>& arguments,
           const std::vector<std::string>& environment) {
  harness::Launch launch{.command = {"env", "--default-signal"},
                         .output = streams_.path("output"),
                         .errors = streams_.path("errors")};
  // The options of env come before its variables.
  const auto variables = std::ranges::find_if(environment, [](const std::string& each) {
    return each.find('=') != std::string::npos && each[0] != '-';
  });
  launch.command.insert(launch.command.end(), environment.begin(), variables);
  // So that no test has another's settings, or those of the person who runs it.
  launch.command.push_back("XDG_DATA_HOME=" + game.path("build/data").string());
  launch.command.insert(launch.command.end(), variables, environment.end());
  launch.command.insert(launch.command.end(), {HOLM_PROGRAM, "-C", game.path()});
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  process_.emplace(launch);
}

Result Holm::wait() {
  const int status = process_->wait();
  return {status, streams_.read("output"), streams_.read("errors")};
}

Result run_holm(const GameFolder& game, const std::vector<std::string>& arguments,
                const std::vector<std::string>& environment) {
  return Holm(game, arguments, environment).wait();
}

}  // namespace holm::tools
