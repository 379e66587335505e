// Nothing here writes to the world, so a game is the same with sound and without. docs/audio.md
// describes the package.
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <set>
#include <transform/pose.hpp>

#include "mixer.hpp"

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

/// What a channel plays.
struct Voice {
  holm::Entity entity;  ///< Null for a Play.
  std::string file;
  float volume = 0;
  glm::vec3 position{0};
  float range = 0;
};

struct Ears {
  transform::Pose pose;
  float volume;

  [[nodiscard]] Mixer::Gains gains(const Voice& voice) const {
    const float loudness = volume * voice.volume;
    if (voice.range <= 0) return {loudness, loudness};
    const glm::vec3 offset = voice.position - pose.position;
    const float nearness = std::max(1 - glm::length(offset) / voice.range, 0.0F);
    // What is very near has no side, and the far ear always hears a little.
    const float side = 0.8F * glm::dot(offset, pose.right()) / std::max(glm::length(offset), 1.0F);
    const float heard = loudness * nearness * nearness;
    return {heard * std::min(1 - side, 1.0F), heard * std::min(1 + side, 1.0F)};
  }
  [[nodiscard]] bool hear(const Voice& voice) const {
    const auto [left, right] = gains(voice);
    return left + right > 0;
  }
};

class Band {
 public:
  std::unique_ptr<Mixer> mixer;

  void play(const Ears& ears, std::span<const Play> plays, Sounds sounds) {
    std::map<holm::Entity, Voice> loops;
    sounds.each(
        [&](holm::Entity entity, const Sound& sound, const Transform* own, const Global* global) {
          const Transform place = transform::placed(own != nullptr ? *own : Transform(), global);
          const Voice voice{entity, sound.file.str(), sound.volume, transform::vec(place.position),
                            sound.range};
          if (!voice.file.empty() && ears.hear(voice)) loops[entity] = voice;
        });
    for (int channel = 0; channel < Mixer::kChannels; ++channel) {
      if (Mix_Playing(channel) != 0) follow(channel, ears, loops);
    }
    for (const auto& [entity, voice] : loops) begin(ears, voice);

    // A hundred hits in one frame would only be louder, and take every channel.
    constexpr std::size_t kMostAlike = 3;
    std::multiset<std::string_view> begun;
    for (const Play& wish : plays) {
      const Voice voice{
          {}, wish.file.str(), wish.volume, transform::vec(wish.position), wish.range};
      if (!ears.hear(voice) || begun.count(wish.file) == kMostAlike) continue;
      begun.insert(wish.file);
      begin(ears, voice);
    }
  }

 private:
  /// Takes the channel's own out of `loops`.
  void follow(int channel, const Ears& ears, std::map<holm::Entity, Voice>& loops) {
    Voice& voice = voices_[channel];
    if (voice.entity) {
      const auto wanted = loops.find(voice.entity);
      if (wanted == loops.end() || wanted->second.file != voice.file) {
        Mix_HaltChannel(channel);
        return;
      }
      voice = loops.extract(wanted).mapped();
    }
    Mixer::set_gains(channel, ears.gains(voice));
  }

  void begin(const Ears& ears, const Voice& voice) {
    const auto channel =
        mixer->play(voice.file, static_cast<bool>(voice.entity), ears.gains(voice));
    if (channel) voices_[*channel] = voice;
  }

  std::array<Voice, Mixer::kChannels> voices_;
};

}  // namespace

HOLM_PLUGIN(plugin) {
  static Band band;
  plugin.create([is_headless = plugin.headless()] {
    if (!is_headless) band.mixer = Mixer::open();
  });
  plugin.reset([] {});  // The device stays.
  plugin.dispose([] { band.mixer.reset(); });
  plugin.system("play", {.tick = holm::Frame(), .stage = "render"},
                [](holm::Reader<Play> plays, Sounds sounds, Listeners listeners,
                   holm::Resource<const Music> music, holm::Resource<const Volume> volume) {
                  if (!band.mixer) return;
                  band.mixer->refresh();
                  band.mixer->set_music(music->file.str(),
                                        volume->master * volume->music * music->volume);
                  Ears ears{{}, volume->master * volume->sounds};
                  bool has_listener = false;
                  listeners.each([&](const Transform& own, const Global* global) {
                    if (std::exchange(has_listener, true)) return;
                    ears.pose = transform::Pose::of(transform::placed(own, global));
                  });
                  band.play(ears, plays, sounds);
                });
}
