// Nothing that a device does reaches the world, so a game is the same with sound and without.
// docs/audio.md describes the package.
#include <assets/hint.hpp>
#include <cstdio>
#include <deps/transform.hpp>
#include <set>

#include "device.hpp"
#include "endings.hpp"
#include "output.hpp"
#include "types.hpp"

namespace {

using deps::transform::Global;
using deps::transform::Transform;
using Sounds =
    holm::Query<const Sound, holm::Optional<const Transform>, holm::Optional<const Global>>;
using Listeners = holm::Query<const Transform, holm::Optional<const Global>, holm::With<Listener>>;

/// Of a Play or a Sound.
template <class Source>
VoiceSettings settings_of(const Source& source, const transform::Triple& position) {
  return {.file = source.file.str(),
          .bus = source.bus.empty() ? "sounds" : source.bus.str(),
          .volume = usable_amount(source.volume),
          .pitch = usable_pitch(source.pitch),
          .fade = usable_amount(source.fade),
          .position = transform::vec(position),
          .range = usable_amount(source.range)};
}

bool is_audible(const VoiceSettings& voice, const AudioFrame& frame) {
  return !voice.file.empty() && voice.volume * voice.attenuation(frame.listener) > 0;
}

void add_loops(AudioFrame& frame, Sounds sounds, const Music& music) {
  frame.music = {.file = music.file.str(),
                 .bus = "music",
                 .volume = usable_amount(music.volume),
                 .pitch = usable_pitch(music.pitch),
                 .fade = usable_amount(music.fade)};
  sounds.each(
      [&](holm::Entity entity, const Sound& sound, const Transform* own, const Global* global) {
        const Transform place = transform::placed(own != nullptr ? *own : Transform(), global);
        VoiceSettings voice = settings_of(sound, place.position);
        if (is_audible(voice, frame)) frame.loops[entity] = std::move(voice);
      });
}

void add_events(AudioFrame& frame, std::span<const Play> plays, std::span<const Stop> stops) {
  for (const Stop& stop : stops) {
    frame.stops.push_back({stop.name.str(), stop.file.str(), usable_amount(stop.fade)});
  }
  std::map<std::string_view, int> started;
  for (const Play& play : plays) {
    VoiceSettings voice = settings_of(play, play.position);
    if (!is_audible(voice, frame) || ++started[play.file] > AudioFrame::kMaxSameSound) continue;
    voice.name = play.name.str();
    frame.plays.push_back(std::move(voice));
  }
}

void add_buses(AudioFrame& frame, holm::Query<const Bus> buses, const Volume& volume) {
  buses.each([&](const Bus& bus) {
    BusSettings& settings = frame.buses[bus.name.empty() ? "sounds" : bus.name.str()];
    settings.volume = usable_amount(settings.volume * usable_amount(bus.volume));
    settings.fade = std::max(settings.fade, usable_amount(bus.fade));
    if (settings.parent.empty()) settings.parent = bus.parent.str();
  });
  frame.player_volumes = {{"master", usable_amount(volume.master)},
                          {"sounds", usable_amount(volume.sounds)},
                          {"music", usable_amount(volume.music)}};
  for (const BusVolume& bus : volume.buses) {
    frame.player_volumes.try_emplace(bus.name.str(), 1).first->second *= usable_amount(bus.volume);
  }
}

/// It is done here, since in a game with no device nothing would open the file.
void report_if_missing(std::string_view name) {
  constexpr std::size_t kMaxChecked = 10'000;
  constexpr int kMaxHints = 16;  // Each is a search of the assets.
  static std::set<std::string, std::less<>> checked;
  static int missing = 0;
  if (name.empty() || checked.size() == kMaxChecked || checked.contains(name)) return;
  const assets::File file(*checked.emplace(name).first);
  if (file.exists()) return;
  std::printf("the sound \"%s\" cannot be played: there is no such file under assets/%s\n",
              file.name().c_str(), ++missing <= kMaxHints ? assets::hint(file.name()).c_str() : "");
}

}  // namespace

HOLM_PLUGIN(plugin) {
  // No static destructor ends it, since OpenAL's own may have run by then.
  static Output* output = nullptr;
  Device::silence_libraries();
  plugin.create([record = plugin.options<Options>().record.str(), rate = plugin.tick_rate(),
                 is_headless = plugin.headless()] {
    if (!record.empty()) {
      output = make_recorder(record, rate).release();
    } else if (!is_headless) {
      output = make_speakers().release();
    }
  });
  // The device stays.
  const auto forget_world = [] {
    if (output != nullptr) output->forget_world();
  };
  plugin.reset(forget_world);
  plugin.unload(forget_world);
  plugin.dispose([] { delete std::exchange(output, nullptr); });

  declare_endings(plugin);
  plugin.system("play", {.tick = holm::Frame(), .stage = "render"},
                [](holm::Context& ctx, holm::Reader<Play> plays, holm::Reader<Stop> stops,
                   Sounds sounds, Listeners listeners, holm::Query<const Bus> buses,
                   holm::Resource<const Music> music, holm::Resource<const Volume> volume) {
                  report_if_missing(music->file);
                  for (const Play& play : plays) report_if_missing(play.file);
                  sounds.each([](const Sound& sound, const Transform*, const Global*) {
                    report_if_missing(sound.file);
                  });
                  if (output == nullptr) return;

                  AudioFrame frame;
                  bool has_listener = false;
                  listeners.each([&](const Transform& own, const Global* global) {
                    if (std::exchange(has_listener, true)) return;
                    frame.listener = transform::Pose::of(transform::placed(own, global));
                  });
                  add_loops(frame, sounds, *music);
                  add_events(frame, plays, stops);
                  add_buses(frame, buses, *volume);
                  output->submit(std::move(frame), ctx.tick());
                });
}
