#include "playback.hpp"

#include <algorithm>
#include <thread>
#include <utility>

Mixer::Gains ListenerState::gains(const Voice& voice) const {
  const float loudness = volume * voice.volume;
  if (voice.range <= 0) return {loudness, loudness};
  const glm::vec3 offset = voice.position - pose.position;
  const float nearness = std::max(1 - glm::length(offset) / voice.range, 0.0F);
  // What is very near has no side, and the far ear always hears a little.
  const float side = 0.8F * glm::dot(offset, pose.right()) / std::max(glm::length(offset), 1.0F);
  const float heard = loudness * nearness * nearness;
  return {heard * std::min(1 - side, 1.0F), heard * std::min(1 + side, 1.0F)};
}

bool ListenerState::hears(const Voice& voice) const {
  const auto [left, right] = gains(voice);
  return left + right > 0;
}

Playback::Playback(std::unique_ptr<Mixer> mixer) : mixer_(std::move(mixer)) {
  std::thread([this] { work(); }).detach();
}

void Playback::give(Cues cues) {
  const std::lock_guard lock(mutex_);
  if (waiting_) {
    // A sound that came again and again during a wait would begin all at once.
    for (Voice& late : waiting_->plays) {
      const auto is_alike = [&](const Voice& other) { return other.file == late.file; };
      if (cues.plays.size() <= Mixer::kChannels && std::ranges::none_of(cues.plays, is_alike)) {
        cues.plays.push_back(std::move(late));
      }
    }
  }
  waiting_ = std::move(cues);
  changed_.notify_all();
}

void Playback::close() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::seconds(1), [&] { return has_ended_; });
}

std::optional<Cues> Playback::next_cues() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || waiting_; });
  return std::exchange(waiting_, std::nullopt);
}

void Playback::work() {
  while (std::optional<Cues> cues = next_cues()) play(std::move(*cues));
  mixer_.reset();
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
  changed_.notify_all();
}

void Playback::play(Cues cues) {
  mixer_->refresh();
  mixer_->set_music(cues.music, cues.music_volume);
  for (int channel = 0; channel < Mixer::kChannels; ++channel) {
    if (Mix_Playing(channel) != 0) follow(channel, cues);
  }
  for (const auto& [entity, voice] : cues.loops) begin(cues.listener, voice);
  for (const Voice& voice : cues.plays) begin(cues.listener, voice);
}

// Takes the channel's own out of the loops.
void Playback::follow(int channel, Cues& cues) {
  Voice& voice = voices_[channel];
  if (voice.entity) {
    const auto wanted = cues.loops.find(voice.entity);
    if (wanted == cues.loops.end() || wanted->second.file != voice.file) {
      Mix_HaltChannel(channel);
      return;
    }
    voice = cues.loops.extract(wanted).mapped();
  }
  Mixer::set_gains(channel, cues.listener.gains(voice));
}

void Playback::begin(const ListenerState& listener, const Voice& voice) {
  const auto channel =
      mixer_->play(voice.file, static_cast<bool>(voice.entity), listener.gains(voice));
  if (channel) voices_[*channel] = voice;
}
