#include "playback.hpp"

#include <cstdio>
#include <utility>

#include "types.hpp"

namespace {

bool is_music(const Voice& voice) { return voice.kind == Voice::Kind::kMusic; }

}  // namespace

void Playback::reopen(std::unique_ptr<Device> (*open)()) {
  for (Voice& voice : voices_) voice.release();
  clips_.clear();
  device_.reset();
  device_ = open();
  if (!device_) voices_.clear();
}

void Playback::apply(AudioFrame frame) {
  if (!device_) return;
  listener_ = frame.listener;
  buses_.apply(frame);
  apply_music(frame.music);
  for (const StopRequest& stop : frame.stops) {
    for (Voice& voice : voices_) {
      if (voice.kind == Voice::Kind::kOnce && matches(stop.name, voice.settings.name) &&
          matches(stop.file, voice.settings.file)) {
        voice.stop(stop.fade);
      }
    }
  }
  apply_loops(std::move(frame.loops));
  for (VoiceSettings& play : frame.plays) {
    // A sound that came again and again while it loaded would begin all at once.
    const auto waiting = std::ranges::count_if(voices_, [&](const Voice& voice) {
      return voice.is_waiting() && voice.settings.file == play.file;
    });
    if (waiting < AudioFrame::kMaxSameSound) start(Voice::Kind::kOnce, std::move(play));
  }
}

void Playback::apply_music(const VoiceSettings& music) {
  bool is_playing = false;
  for (Voice& voice : voices_) {
    if (!is_music(voice) || voice.is_stopping()) continue;
    is_playing = voice.settings.file == music.file;
    if (is_playing) {
      voice.settings = music;
    } else {
      voice.stop(music.fade);
    }
  }
  if (is_playing || music.file.empty()) return;
  if (std::ranges::count_if(voices_, is_music) == Device::kStreams) {
    voices_.erase(std::ranges::find_if(voices_, is_music));
  }
  voices_.emplace_back(Voice::Kind::kMusic, music);
}

void Playback::apply_loops(std::map<holm::Entity, VoiceSettings> loops) {
  for (Voice& voice : voices_) {
    if (voice.kind != Voice::Kind::kLoop || voice.is_stopping()) continue;
    const auto wanted = loops.find(voice.entity);
    if (wanted != loops.end() && wanted->second.file == voice.settings.file) {
      voice.settings = std::move(loops.extract(wanted).mapped());
    } else {
      voice.stop(voice.settings.fade);
    }
  }
  // What has just been stopped makes room for what begins.
  voices_.remove_if([](const Voice& voice) { return voice.is_stopping() && voice.has_ended(); });
  for (auto& [entity, loop] : loops) start(Voice::Kind::kLoop, std::move(loop), entity);
}

void Playback::start(Voice::Kind kind, VoiceSettings settings, holm::Entity entity) {
  if (std::ssize(voices_) - std::ranges::count_if(voices_, is_music) < Device::kVoices) {
    voices_.emplace_back(kind, std::move(settings), entity);
  } else if (!std::exchange(has_run_out_, true)) {
    std::printf(
        "only %d sounds play at a time, so \"%s\" and others are dropped; give sounds a range\n",
        Device::kVoices, settings.file.c_str());
  }
}

void Playback::update(float seconds) {
  constexpr float kSecondsBetweenChecks = 0.25F;
  seconds_unchecked_ += seconds;
  if (seconds_unchecked_ >= kSecondsBetweenChecks) forget_changed_files();
  buses_.advance(seconds);
  voices_.remove_if([](const Voice& voice) { return voice.has_ended(); });
  for (Voice& voice : voices_) {
    if (voice.clip && voice.clip->form() != voice.form()) voice.release();
    if (!voice.clip) voice.clip = clip_for(voice);
    if (waits_for_files_) voice.clip->wait();
    voice.update(seconds, buses_.gain(voice.settings.bus), listener_);
  }
}

void Playback::forget_changed_files() {
  seconds_unchecked_ = 0;
  std::erase_if(clips_, [](const auto& clip) { return clip.second->file().has_changed(); });
  // The next frame starts them again.
  voices_.remove_if([](const Voice& voice) {
    return voice.kind != Voice::Kind::kOnce && voice.clip && voice.clip->file().has_changed();
  });
}

std::shared_ptr<Clip> Playback::clip_for(const Voice& voice) {
  if (is_music(voice)) return std::make_shared<Clip>(voice.settings.file, voice.form());
  std::shared_ptr<Clip>& clip = clips_[{voice.settings.file, voice.form()}];
  if (!clip) clip = std::make_shared<Clip>(voice.settings.file, voice.form());
  return clip;
}
