#include <optional>

#include "output.hpp"
#include "playback.hpp"

namespace {

SoundFile create_wav(const std::string& path) {
  SF_INFO format{};
  format.samplerate = Device::kLoopbackRate;
  format.channels = 2;
  format.format = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
  SoundFile file(sf_open(path.c_str(), SFM_WRITE, &format), sf_close);
  if (!file) {
    throw std::runtime_error("\"" + path + "\", the `record` of [options.audio], " +
                             "cannot be written: " + sf_strerror(nullptr));
  }
  // The file is then whole at every moment.
  sf_command(file.get(), SFC_SET_UPDATE_HEADER_AUTO, nullptr, SF_TRUE);
  return file;
}

class Recorder : public Output {
 public:
  Recorder(const std::string& path, double tick_rate)
      : file_(create_wav(path)), tick_rate_(tick_rate) {
    playback_.reopen(Device::open_loopback);
    if (playback_.device() == nullptr) throw std::runtime_error("OpenAL has no loopback device");
  }

  void submit(AudioFrame frame, std::uint64_t tick) override {
    playback_.apply(std::move(frame));
    for (std::uint64_t each = tick_.value_or(tick > 0 ? tick - 1 : 0); each < tick; ++each) {
      playback_.update(static_cast<float>(1 / tick_rate_));
      const Samples samples = playback_.device()->render(frames_at(each + 1) - frames_at(each));
      sf_write_short(file_.get(), samples.data(), std::ssize(samples));
    }
    tick_ = tick;
  }

  void forget_world() override { tick_.reset(); }

 private:
  [[nodiscard]] std::size_t frames_at(std::uint64_t tick) const {
    return static_cast<std::size_t>(static_cast<double>(tick) * Device::kLoopbackRate / tick_rate_);
  }

  SoundFile file_;
  double tick_rate_;
  std::optional<std::uint64_t> tick_;
  Playback playback_{true};
};

}  // namespace

std::unique_ptr<Output> make_recorder(const std::string& path, double tick_rate) {
  return std::make_unique<Recorder>(path, tick_rate);
}
