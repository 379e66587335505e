// Keeps the voices in step with the frames. It belongs to one thread.
#pragma once

#include <list>

#include "buses.hpp"
#include "voice.hpp"

class Playback {
 public:
  /// If it waits for files, what is heard does not depend on how long they take to load.
  explicit Playback(bool waits_for_files) : waits_for_files_(waits_for_files) {}

  [[nodiscard]] Device* device() const { return device_.get(); }
  /// The voices go on from where they are, on the device that `open` gives, if any.
  void reopen(std::unique_ptr<Device> (*open)());

  void apply(AudioFrame frame);
  /// The seconds are those until the next update.
  void update(float seconds);

 private:
  void apply_music(const VoiceSettings& music);
  void apply_loops(std::map<holm::Entity, VoiceSettings> loops);
  void start(Voice::Kind kind, VoiceSettings settings, holm::Entity entity = {});
  void forget_changed_files();
  std::shared_ptr<Clip> clip_for(const Voice& voice);

  // Each of these three needs the one before it.
  std::unique_ptr<Device> device_;
  std::map<std::pair<std::string, Clip::Form>, std::shared_ptr<Clip>> clips_;
  std::list<Voice> voices_;

  Buses buses_;
  transform::Pose listener_;
  float seconds_unchecked_ = 0;  ///< Since the files were last looked at.
  bool waits_for_files_;
  bool has_run_out_ = false;  ///< Of voices.
};
