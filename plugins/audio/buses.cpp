#include "buses.hpp"

void Buses::apply(const AudioFrame& frame) {
  player_volumes_ = frame.player_volumes;
  for (const auto& [name, settings] : frame.buses) buses_[name].settings = settings;
  for (auto& [name, bus] : buses_) {
    const float target = frame.buses.contains(name) ? bus.settings.volume : 1;
    if (target != bus.volume.target()) bus.volume.go_to(target, has_begun_ ? bus.settings.fade : 0);
  }
  has_begun_ = true;
  std::erase_if(buses_, [&](const auto& bus) {
    return !frame.buses.contains(bus.first) && bus.second.volume.level() == 1;
  });
}

void Buses::advance(float seconds) {
  for (auto& [name, bus] : buses_) bus.volume.advance(seconds);
}

float Buses::gain(std::string name) const {
  float gain = 1;
  std::vector<std::string> passed;
  for (;;) {
    const auto bus = buses_.find(name);
    const auto chosen = player_volumes_.find(name);
    if (bus != buses_.end()) gain *= bus->second.volume.level();
    if (chosen != player_volumes_.end()) gain *= chosen->second;
    if (name == "master") return gain;
    passed.push_back(name);

    std::string parent = bus != buses_.end() ? bus->second.settings.parent : "";
    // Also a circle of parents ends at the master.
    if (parent.empty() || std::ranges::count(passed, parent) > 0) parent = "sounds";
    name = name == "sounds" || name == "music" ? "master" : parent;
  }
}
