#include "mixer.hpp"

#include <SDL.h>

#include <algorithm>
#include <assets/hint.hpp>
#include <cmath>
#include <cstdio>
#include <utility>

namespace {

template <class Data>
Data* load_audio(const assets::File& file, Data* (*read)(const char*)) try {
  Data* data = read(file.path().c_str());
  if (data == nullptr) throw std::runtime_error("it is not a whole WAV, Ogg, MP3 or FLAC");
  return data;
} catch (const std::runtime_error& error) {
  std::printf("the sound \"%s\" cannot be played: %s%s\n", file.name().c_str(), error.what(),
              file.exists() ? "" : assets::hint(file.name()).c_str());
  return nullptr;
}

int quantise(float fraction, int steps) {
  return fraction > 0 ? static_cast<int>(std::lround(std::min(fraction, 1.0F) * steps)) : 0;
}

}  // namespace

std::unique_ptr<Mixer> Mixer::open() {
  // ALSA fills the terminal with errors when there is no card.
  const bool may_have_device =
      SDL_getenv("SDL_AUDIODRIVER") != nullptr || SDL_getenv("PULSE_SERVER") != nullptr ||
      SDL_getenv("XDG_RUNTIME_DIR") != nullptr || std::filesystem::exists("/dev/snd");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (!may_have_device || SDL_Init(SDL_INIT_AUDIO) != 0 ||
      Mix_OpenAudioDevice(48'000, AUDIO_S16SYS, 2, 1024, nullptr, 0) != 0) {
    return nullptr;
  }
  Mix_AllocateChannels(kChannels);
  return std::make_unique<Mixer>();
}

Mixer::~Mixer() {
  Mix_HaltMusic();
  music_.reset();
  sounds_.clear();
  Mix_CloseAudio();
  SDL_Quit();
}

std::optional<int> Mixer::play(const std::string& name, bool loops, Gains gains) {
  auto found = sounds_.find(name);
  if (found == sounds_.end()) {
    const assets::File file(name);
    Mix_Chunk* chunk =
        load_audio<Mix_Chunk>(file, [](const char* path) { return Mix_LoadWAV(path); });
    found = sounds_.emplace(name, Loaded<Mix_Chunk>{file, {chunk, Mix_FreeChunk}}).first;
  }
  if (!found->second.data) return std::nullopt;
  const int channel = Mix_GroupAvailable(-1);
  if (channel < 0) {
    if (!std::exchange(has_run_out_, true)) {
      std::printf(
          "only %d sounds play at a time, so \"%s\" and others are dropped; give sounds a range\n",
          kChannels, name.c_str());
    }
    return std::nullopt;
  }
  set_gains(channel, gains);
  if (Mix_PlayChannel(channel, found->second.data.get(), loops ? -1 : 0) < 0) return std::nullopt;
  return channel;
}

void Mixer::set_gains(int channel, Gains gains) {
  Mix_SetPanning(channel, quantise(gains.left, 255), quantise(gains.right, 255));
}

void Mixer::set_music(const std::string& name, float volume) {
  constexpr int kFadeMilliseconds = 300;
  Mix_VolumeMusic(quantise(volume, MIX_MAX_VOLUME));
  if (name == (music_ ? music_->file.name() : "")) return;
  Mix_HaltMusic();
  music_.reset();
  if (name.empty()) return;
  const assets::File file(name);
  music_ = Loaded<Mix_Music>{file, {load_audio(file, Mix_LoadMUS), Mix_FreeMusic}};
  if (music_->data) Mix_FadeInMusic(music_->data.get(), -1, kFadeMilliseconds);
}

void Mixer::refresh() {
  const auto now = std::chrono::steady_clock::now();
  if (now - refreshed_ < std::chrono::milliseconds(250)) return;
  refreshed_ = now;
  std::erase_if(sounds_, [](const auto& sound) { return sound.second.file.has_changed(); });
  if (music_ && music_->file.has_changed()) set_music("", 0);
}
