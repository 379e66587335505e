// What each command does, once its arguments are known to be well formed. A command that fails
// throws an Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/command_line.hpp"

namespace holm::tools {

struct NetworkOptions {
  std::optional<std::string> serve;
  std::optional<std::string> join;
  std::optional<std::string> name;
  std::optional<std::filesystem::path> token_file;
  std::optional<std::filesystem::path> tls_cert;
  std::optional<std::filesystem::path> tls_key;
};

struct RunOptions {
  std::optional<std::uint64_t> ticks;
  std::optional<double> seconds;
  std::uint64_t seed = 0;
  std::uint32_t jobs = 0;  ///< 0 means no limit.
  bool headless = false;
  bool paused = false;
  bool verify = false;
  std::vector<std::string> external;
  bool watch = false;
  bool locked = false;
  std::optional<std::filesystem::path> load;
  std::optional<std::filesystem::path> input;
  std::optional<std::filesystem::path> save;
  std::optional<std::filesystem::path> record;
  std::optional<std::filesystem::path> trace;
  std::optional<std::filesystem::path> dump;
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> screenshot;
  NetworkOptions network;
};

enum class PlanForm { kText, kJson, kDot };

struct WatchOptions {
  bool json = false;
  bool locked = false;
};

/// Adds --locked.
void declare_locked(Command& command, bool& locked);

void show_plan(const std::filesystem::path& game, PlanForm form, bool locked);
void build_game(const std::filesystem::path& game, bool json, bool locked);
void write_export(const std::filesystem::path& game, const std::filesystem::path& folder,
                  const std::vector<std::string>& extras, bool locked);
/// With a pid, it ends when that run does. Otherwise it is for every run, and never ends.
void watch_game(const Target& target, const WatchOptions& options);
ExitStatus run_game(const std::filesystem::path& game, const RunOptions& options);

void show_status(const Target& target, bool json);
void show_query(const Target& target, const std::vector<std::string>& types, bool json);
void restart_plugin(const Target& target, const std::string& plugin, bool json);
void stop_game(const Target& target);

void set_paused(const Target& target, bool paused, bool json);
void set_speed(const Target& target, double factor, bool json);
void step_game(const Target& target, std::uint64_t ticks, bool json);
void save_game(const Target& target, const std::filesystem::path& file, bool json);
void load_game(const Target& target, const std::filesystem::path& file);
void reset_game(const Target& target, std::optional<std::uint64_t> seed);
/// With no entity, `field` is that of a resource.
void set_field(const Target& target, const std::optional<std::string>& entity,
               const std::string& field, const std::string& value);
ExitStatus call_system(const Target& target, const std::string& system,
                       const std::optional<std::string>& argument, bool json);

}  // namespace holm::tools
