#include "playback.hpp"

#include <algorithm>
#include <thread>
#include <utility>

Mixer::Gains ListenerState::gains(const Voice& voice) const {
  const float loudness = volume * voice.volume;
  if (voice.range <= 0) return {loudness, loudness};
  const glm::vec3 offset = voice.position - pose.position;
  const float attenuation = std::max(1 - glm::length(offset) / voice.range, 0.0F);
  // A very near sound is centred, and the far speaker is never silent.
  const float pan = 0.8F * glm::dot(offset, pose.right()) / std::max(glm::length(offset), 1.0F);
  const float gain = loudness * attenuation * attenuation;
  return {gain * std::min(1 - pan, 1.0F), gain * std::min(1 + pan, 1.0F)};
}

bool ListenerState::is_audible(const Voice& voice) const {
  const auto [left, right] = gains(voice);
  return left + right > 0;
}

Playback::Playback(std::unique_ptr<Mixer> mixer) : mixer_(std::move(mixer)) {
  std::thread([this] { run(); }).detach();
}

void Playback::submit(AudioFrame frame) {
  const std::lock_guard lock(mutex_);
  if (waiting_) {
    // A sound that came again and again during a wait would begin all at once.
    for (Voice& late : waiting_->plays) {
      const auto is_same_file = [&](const Voice& other) { return other.file == late.file; };
      if (frame.plays.size() <= Mixer::kChannels &&
          std::ranges::none_of(frame.plays, is_same_file)) {
        frame.plays.push_back(std::move(late));
      }
    }
  }
  waiting_ = std::move(frame);
  changed_.notify_all();
}

void Playback::close() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::seconds(1), [&] { return has_ended_; });
}

std::optional<AudioFrame> Playback::next_frame() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || waiting_; });
  return std::exchange(waiting_, std::nullopt);
}

void Playback::run() {
  while (std::optional<AudioFrame> frame = next_frame()) play(std::move(*frame));
  mixer_.reset();
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
  changed_.notify_all();
}

void Playback::play(AudioFrame frame) {
  mixer_->refresh();
  mixer_->set_music(frame.music, frame.music_volume);
  for (int channel = 0; channel < Mixer::kChannels; ++channel) {
    if (Mix_Playing(channel) != 0) update_channel(channel, frame);
  }
  for (const auto& [entity, voice] : frame.loops) start_voice(frame.listener, voice);
  for (const Voice& voice : frame.plays) start_voice(frame.listener, voice);
}

// Removes the channel's voice from `frame.loops`, which leaves those that are yet to start.
void Playback::update_channel(int channel, AudioFrame& frame) {
  Voice& voice = voices_[channel];
  if (voice.entity) {
    const auto wanted = frame.loops.find(voice.entity);
    if (wanted == frame.loops.end() || wanted->second.file != voice.file) {
      Mix_HaltChannel(channel);
      return;
    }
    voice = frame.loops.extract(wanted).mapped();
  }
  Mixer::set_gains(channel, frame.listener.gains(voice));
}

void Playback::start_voice(const ListenerState& listener, const Voice& voice) {
  const auto channel =
      mixer_->play(voice.file, static_cast<bool>(voice.entity), listener.gains(voice));
  if (channel) voices_[*channel] = voice;
}
