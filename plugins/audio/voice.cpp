#include "voice.hpp"

#include <utility>

Voice::Voice(Kind kind, VoiceSettings settings, holm::Entity entity)
    : kind(kind), entity(entity), settings(std::move(settings)) {
  fade_.go_to(1, this->settings.fade);
}

Clip::Form Voice::form() const {
  if (kind == Kind::kMusic) return Clip::Form::kStream;
  return settings.range > 0 ? Clip::Form::kMono : Clip::Form::kStereo;
}

bool Voice::has_ended() const {
  if (is_stopping() && (fade_.level() == 0 || is_waiting())) return true;
  if (kind != Kind::kOnce) return false;
  return is_waiting() ? is_unplayable_ : property(AL_SOURCE_STATE) == AL_STOPPED;
}

void Voice::stop(float seconds) {
  if (!is_stopping() || seconds < fade_.seconds_left()) fade_.go_to(0, seconds);
}

void Voice::release() {
  if (source_ != 0) alDeleteSources(1, &source_);
  source_ = 0;
  queue_.clear();
  clip.reset();
}

void Voice::update(float seconds, float bus_gain, const transform::Pose& listener) {
  const bool was_waiting = is_waiting();
  if (was_waiting && clip->poll()) begin();
  if (is_waiting()) return;
  fade_.advance(seconds);
  offset_ += seconds * settings.pitch;
  const float gain = settings.volume * bus_gain * settings.attenuation(listener);
  alSourcef(source_, AL_GAIN, gain > 0 ? std::min(gain, 1.0F) * fade_.level() : 0);
  alSourcef(source_, AL_PITCH, settings.pitch);
  place(listener);
  if (kind == Kind::kMusic) {
    refill();
  } else if (was_waiting) {
    alSourcePlay(source_);
  }
}

void Voice::begin() {
  const bool is_over = kind == Kind::kOnce && offset_ >= clip->seconds();
  is_unplayable_ = is_over || (clip->buffer() == nullptr && clip->stream() == nullptr);
  if (is_unplayable_) return;
  alGenSources(1, &source_);
  if (source_ == 0) return;
  alSourcei(source_, AL_SOURCE_RELATIVE, AL_TRUE);
  alSourcei(source_, AL_DIRECT_CHANNELS_SOFT, form() == Clip::Form::kMono ? AL_FALSE : AL_TRUE);
  // Within it, a sound moves to the centre, and so does not jump from ear to ear.
  alSourcef(source_, AL_SOURCE_RADIUS, 1);
  if (kind == Kind::kMusic) return clip->stream()->seek(offset_);
  alSourcei(source_, AL_BUFFER, static_cast<ALint>(clip->buffer()->id()));
  alSourcei(source_, AL_LOOPING, kind == Kind::kLoop ? AL_TRUE : AL_FALSE);
  alSourcef(source_, AL_SEC_OFFSET, static_cast<float>(std::fmod(offset_, clip->seconds())));
}

void Voice::refill() {
  constexpr std::size_t kBuffers = 12;
  constexpr std::size_t kFrames = 8192;
  for (ALint played = property(AL_BUFFERS_PROCESSED); played > 0; --played) {
    ALuint id = 0;
    alSourceUnqueueBuffers(source_, 1, &id);
    queue_.pop_front();
  }
  while (queue_.size() < kBuffers) {
    const Samples samples = clip->stream()->read_looping(kFrames);
    if (samples.empty()) return;
    queue_.push_back(std::make_unique<Buffer>());
    queue_.back()->fill(samples, 2, clip->stream()->rate());
    const ALuint id = queue_.back()->id();
    alSourceQueueBuffers(source_, 1, &id);
  }
  // A source also stops when it runs dry.
  if (property(AL_SOURCE_STATE) != AL_PLAYING) alSourcePlay(source_);
}

void Voice::place(const transform::Pose& listener) const {
  if (form() != Clip::Form::kMono) return;
  const glm::vec3 at = glm::conjugate(listener.rotation) * (settings.position - listener.position);
  alSource3f(source_, AL_POSITION, at.x, at.y, at.z);
}

ALint Voice::property(ALenum name) const {
  ALint value = 0;
  alGetSourcei(source_, name, &value);
  return value;
}
