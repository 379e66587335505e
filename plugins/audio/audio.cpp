// Nothing here writes to the world, so a game is the same with sound and without. docs/audio.md
// describes the package.
#include <assets/hint.hpp>
#include <cstdio>
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <set>
#include <transform/pose.hpp>

#include "playback.hpp"

struct Play {
  holm::String file = {};
  float volume = 1;
  std::array<float, 3> position = {};
  float range = 0;  ///< It fades out over this distance. With 0, it is heard everywhere.
};
HOLM_EVENT(Play, file, volume, position, range);
HOLM_ATTRIBUTE(Play, "replicated");
HOLM_TRANSIENT(Play);

/// Loops for as long as its entity has it.
struct Sound {
  holm::String file = {};
  float volume = 1;
  float range = 0;
};
HOLM_COMPONENT(Sound, file, volume, range);
HOLM_ATTRIBUTE(Sound, "replicated");

struct Listener {};
HOLM_COMPONENT(Listener);

struct Music {
  holm::String file = {};
  float volume = 1;
};
HOLM_RESOURCE(Music, file, volume);
HOLM_ATTRIBUTE(Music, "replicated");

struct Volume {
  float master = 1;
  float sounds = 1;
  float music = 1;
};
HOLM_RESOURCE(Volume, master, sounds, music);

namespace {

using deps::transform::Global;
using deps::transform::Transform;
using Sounds =
    holm::Query<const Sound, holm::Optional<const Transform>, holm::Optional<const Global>>;
using Listeners = holm::Query<const Transform, holm::Optional<const Global>, holm::With<Listener>>;

AudioFrame frame_for(std::span<const Play> plays, Sounds sounds, Listeners listeners,
                     const Music& music, const Volume& volume) {
  AudioFrame frame{.listener = {{}, volume.master * volume.sounds},
                   .music = music.file.str(),
                   .music_volume = volume.master * volume.music * music.volume};
  bool has_listener = false;
  listeners.each([&](const Transform& own, const Global* global) {
    if (std::exchange(has_listener, true)) return;
    frame.listener.pose = transform::Pose::of(transform::placed(own, global));
  });
  sounds.each(
      [&](holm::Entity entity, const Sound& sound, const Transform* own, const Global* global) {
        const Transform transform = transform::placed(own != nullptr ? *own : Transform(), global);
        const Voice voice{entity, sound.file.str(), sound.volume,
                          transform::vec(transform.position), sound.range};
        if (!voice.file.empty() && frame.listener.is_audible(voice)) frame.loops[entity] = voice;
      });

  // A hundred hits in one frame would only be louder, and take every channel.
  constexpr std::size_t kMaxSameSound = 3;
  std::multiset<std::string_view> started;
  for (const Play& play : plays) {
    const Voice voice{{}, play.file.str(), play.volume, transform::vec(play.position), play.range};
    if (!frame.listener.is_audible(voice) || started.count(play.file) == kMaxSameSound) continue;
    started.insert(play.file);
    frame.plays.push_back(voice);
  }
  return frame;
}

/// For a game with no device, in which nothing else would open the file.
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
  // It outlives main(), since its thread may be decoding when the process is told to leave.
  static Playback* playback = nullptr;
  plugin.create([is_headless = plugin.headless()] {
    if (auto mixer = is_headless ? nullptr : Mixer::open())
      playback = new Playback(std::move(mixer));
  });
  plugin.reset([] {});  // The device stays.
  plugin.dispose([] {
    if (playback != nullptr) playback->close();
  });
  plugin.system("play", {.tick = holm::Frame(), .stage = "render"},
                [](holm::Reader<Play> plays, Sounds sounds, Listeners listeners,
                   holm::Resource<const Music> music, holm::Resource<const Volume> volume) {
                  if (playback != nullptr) {
                    return playback->submit(frame_for(plays, sounds, listeners, *music, *volume));
                  }
                  report_if_missing(music->file);
                  for (const Play& play : plays) report_if_missing(play.file);
                  sounds.each([](const Sound& sound, const Transform*, const Global*) {
                    report_if_missing(sound.file);
                  });
                });
}
