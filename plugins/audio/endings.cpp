#include "endings.hpp"

#include <map>

#include "decoder.hpp"
#include "types.hpp"

namespace {

/// 0 for a file that cannot be played, so that nobody waits for it for ever.
double seconds_of(const std::string& name) {
  static std::map<std::string, std::pair<assets::File, double>> known;
  const assets::File file(name);
  const auto found = known.find(name);
  if (found != known.end() && found->second.first == file) return found->second.second;
  try {
    const double seconds = Decoder(file).seconds();
    known.insert_or_assign(name, std::pair(file, seconds));
    return seconds;
  } catch (const std::runtime_error&) {
    return 0;
  }
}

std::uint64_t ticks_in(double seconds, double tick_rate) {
  // A float such as 0.1 is a little more than it is meant to be.
  constexpr double kRounding = 1 - 1e-6;
  return static_cast<std::uint64_t>(std::ceil(std::min(seconds, 1e9) * tick_rate * kRounding));
}

}  // namespace

void declare_endings(holm::Plugin& plugin) {
  plugin.system(
      "finish", {.stage = "placement"},
      [rate = plugin.tick_rate()](holm::Context& ctx, holm::Reader<Play> plays,
                                  holm::Reader<Stop> stops, holm::Resource<Playing> playing,
                                  holm::Writer<Finished> finished) {
        std::vector<PlayingSound> sounds = playing->sounds.to_vector();
        bool has_changed = false;
        for (const Stop& stop : stops) {
          const std::uint64_t silent = ctx.tick() + ticks_in(usable_amount(stop.fade), rate);
          for (PlayingSound& sound : sounds) {
            if (!matches(stop.name, sound.name) || !matches(stop.file, sound.file)) continue;
            sound.last_tick = std::min(sound.last_tick, silent);
            sound.stopped = has_changed = true;
          }
        }
        for (const Play& play : plays) {
          if (play.name.empty()) continue;
          const double seconds = seconds_of(play.file.str()) / usable_pitch(play.pitch);
          sounds.push_back({play.name, play.file, ctx.tick() + ticks_in(seconds, rate)});
          has_changed = true;
        }
        const auto is_over = [&](const PlayingSound& each) { return each.last_tick <= ctx.tick(); };
        for (const PlayingSound& sound : sounds) {
          if (is_over(sound)) finished.send({sound.name, sound.file, sound.stopped});
        }
        if (std::erase_if(sounds, is_over) > 0 || has_changed) playing->sounds = sounds;
      });
}
