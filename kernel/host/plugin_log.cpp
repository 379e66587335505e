#include "kernel/host/plugin_log.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace holm::kernel {
namespace {

constexpr std::size_t kMostPrinted = 500;
constexpr std::size_t kMostReported = 100;
constexpr std::size_t kLongestEntry = 2000;

}  // namespace

void PluginLog::add(const std::string& plugin, Line::Kind kind, std::string_view text) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const bool is_printed = kind == Line::KIND_OUTPUT || kind == Line::KIND_ERRORS;
  const std::scoped_lock lock(mutex_);
  Lines& kept = plugins_[plugin];
  kept.faults += kind == Line::KIND_FAULT ? 1 : 0;
  std::deque<Line>& lines = is_printed ? kept.printed : kept.reported;
  if (lines.size() == (is_printed ? kMostPrinted : kMostReported)) lines.pop_front();
  Line& line = lines.emplace_back();
  line.set_number(++last_number_);
  line.set_plugin(plugin);
  line.set_kind(kind);
  line.set_text(std::string(text.substr(0, kLongestEntry)));
  line.set_seconds(now.count());
}

v1::LogReply PluginLog::after(std::uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  std::vector<const Line*> found;
  for (const auto& [name, kept] : plugins_) {
    for (const std::deque<Line>* lines : {&kept.printed, &kept.reported}) {
      for (auto at = lines->rbegin(); at != lines->rend() && at->number() > number; ++at)
        found.push_back(&*at);
    }
  }
  std::ranges::sort(found, {}, &Line::number);
  v1::LogReply reply;
  for (const Line* line : found) *reply.add_lines() = *line;
  return reply;
}

std::uint64_t PluginLog::faults(const std::string& plugin) const {
  const std::scoped_lock lock(mutex_);
  const auto found = plugins_.find(plugin);
  return found == plugins_.end() ? 0 : found->second.faults;
}

}  // namespace holm::kernel
