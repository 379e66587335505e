#include "tests/promises/plugins/trap.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <stdexcept>
#include <thread>

namespace holm::promises {
namespace {

using namespace std::chrono_literals;

std::string in_folder(std::string_view name) { return setting("TRAPS") + "/" + std::string(name); }

// Returns the number of visits, this one included.
long log_visit(const std::string& path) {
  std::ofstream(path, std::ios::app) << ::getpid() << '\n';
  std::ifstream log(path);
  return std::count(std::istreambuf_iterator<char>(log), {}, '\n');
}

void flood() {
  for (std::uint64_t line = 0; line < setting("LINES_TO_PRINT", 0); ++line) {
    std::printf("line %s of a flood\n", std::to_string(line).c_str());
  }
  std::fflush(stdout);
  std::fputs("the flood is over\n", stderr);
}

// False if the action is not one of these.
bool take(const std::string& action) {
  if (action == "segfault") {
    int* volatile nowhere = nullptr;
    *nowhere = 1;
  } else if (action == "kill") {
    std::raise(SIGKILL);
  } else if (action == "terminate") {
    ::kill(::getpid(), SIGTERM);
    ::pause();
  } else if (action == "abort") {
    std::fputs("these are my last words\n", stderr);
    std::abort();
  } else if (action == "exception") {
    throw std::runtime_error("the trap was sprung");
  } else if (action == "foreign_exception") {
    throw 7;
  } else if (action == "exit_zero") {
    std::exit(0);
  } else if (action == "exit_seven") {
    std::_Exit(7);
  } else if (action == "hang") {
    for (;;) ::pause();
  } else if (action == "stop") {
    std::raise(SIGSTOP);
  } else if (action == "answer_late") {
    std::this_thread::sleep_for(30s);
  } else if (action == "flood") {
    flood();
  } else {
    return false;
  }
  return true;
}

[[maybe_unused]] const bool launched = [] {
  log_visit(in_folder(setting("HOLM_PACKAGE") + ".launches"));
  return trap("launch").empty();
}();

}  // namespace

std::string trap(std::string_view point, std::uint64_t tick) {
  if (const std::uint64_t seed = setting("JITTER", 0); seed != 0) {
    static std::mt19937_64 random(seed);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
  }
  const std::string stem = in_folder(setting("HOLM_PACKAGE") + "." + std::string(point) + ".");
  for (const std::string& path : {stem + std::to_string(tick), stem + "any"}) {
    std::string action;
    long times = 0;
    if (!(std::ifstream(path) >> action >> times)) continue;
    if (log_visit(path + ".visits") > times || take(action)) return {};
    return action;
  }
  return {};
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const std::string value = setting(name);
  return value.empty() ? otherwise : std::stoull(value);
}

void announce(std::string_view name) { log_visit(in_folder(name)); }

void await(std::string_view name) {
  while (::access(in_folder(name).c_str(), F_OK) != 0) std::this_thread::sleep_for(1ms);
}

}  // namespace holm::promises
