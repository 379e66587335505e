#include "tests/promises/rigged_game.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <sstream>
#include <system_error>

namespace holm::promises {
namespace {

std::string program_of(const std::string& package) {
  static const std::map<std::string, std::string> kShared{
      {"bystander", "neighbour"}, {"reader", "neighbour"},  {"booster", "neighbour"},
      {"scribbler", "neighbour"}, {"wind", "visitor"},      {"scribe", "visitor"},
      {"mirror", "raw"},          {"wallet", "market"},     {"bag", "market"},
      {"shop", "market"},         {"rates", "clockwork"},   {"panel", "clockwork"},
      {"keeper", "clockwork"},    {"hoarder", "clockwork"}, {"rival", "backend"},
      {"herd", "herd1"},          {"scorer", "relay"},      {"mixer2", "mixer1"}};
  const auto found = kShared.find(package);
  return "promises_" + (found == kShared.end() ? package : found->second);
}

std::string file_of(const Point& point) {
  return point.name + "." + (point.tick ? std::to_string(*point.tick) : "any");
}

std::vector<pid_t> pids_in(const std::string& log) {
  // A line that is being written does not count yet.
  std::istringstream lines(log.substr(0, log.rfind('\n') + 1));
  std::vector<pid_t> pids;
  for (pid_t pid = 0; lines >> pid;) pids.push_back(pid);
  return pids;
}

void check(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

RiggedGame::RiggedGame(const std::vector<std::string>& packages,
                       const std::vector<std::string>& environment) {
  spec.set_directory(folder.path());
  for (const std::string& package : packages) {
    harness::add_plugin(spec, package, program_of(package), environment)
        .add_environment("TRAPS=" + folder.path());
  }
}

const v1::GameSpec& RiggedGame::paced() {
  spec.set_paced(true);
  spec.set_tick_rate(200);
  return spec;
}

v1::PluginSpec& RiggedGame::plugin(const std::string& package) {
  for (v1::PluginSpec& plugin : *spec.mutable_plugins()) {
    if (plugin.name() == package) return plugin;
  }
  throw std::out_of_range("the game has no package " + package);
}

void RiggedGame::wrap(const std::string& package, const std::string& script) {
  v1::PluginSpec& wrapped = plugin(package);
  const std::vector<std::string> command{"sh", "-c", script, wrapped.command(0)};
  wrapped.mutable_command()->Assign(command.begin(), command.end());
}

void RiggedGame::set_trap(const Point& point, const std::string& action, int times) const {
  folder.write("next", action + " " + std::to_string(times));
  folder.remove(file_of(point) + ".visits");
  std::filesystem::rename(folder.path("next"), folder.path(file_of(point)));
}

void RiggedGame::clear_trap(const Point& point) const { folder.remove(file_of(point)); }

std::vector<pid_t> RiggedGame::visits(const Point& point) const {
  return pids_in(folder.read(file_of(point) + ".visits"));
}

std::vector<pid_t> RiggedGame::launches(const std::string& package) const {
  return pids_in(folder.read(package + ".launches"));
}

Gate::Gate(RiggedGame& game) {
  const std::string path = game.folder.path("gate");
  check(::mkfifo(path.c_str(), 0600) == 0, "mkfifo");
  pipe_ = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  check(pipe_ >= 0, "open");
  game.plugin("gate").add_environment("GATE=" + path);
}

Gate::~Gate() { ::close(pipe_); }

void Gate::allow(std::size_t ticks) const {
  const std::string permits(ticks, 't');
  check(::write(pipe_, permits.data(), ticks) == static_cast<ssize_t>(ticks), "write");
}

bool Gate::is_used_up() const {
  int unread = 0;
  check(::ioctl(pipe_, FIONREAD, &unread) == 0, "ioctl");
  return unread == 0;
}

}  // namespace holm::promises
