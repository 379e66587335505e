#include "clip.hpp"

#include <cstdio>
#include <numeric>
#include <thread>

namespace {

void mix_to_mono(Samples& samples) {
  for (std::size_t i = 0; i < samples.size() / 2; ++i) {
    samples[i] = std::midpoint(samples[2 * i], samples[2 * i + 1]);
  }
  samples.resize(samples.size() / 2);
}

}  // namespace

Clip::Clip(const std::string& name, Form form) : file_(name), form_(form) {
  // The frame system has named it.
  if (!file_.exists()) return;
  std::packaged_task<Loaded()> load([file = file_, form] {
    auto decoder = std::make_unique<Decoder>(file);
    Samples samples = form == Form::kStream ? Samples() : decoder->read_all();
    if (form == Form::kMono) mix_to_mono(samples);
    return Loaded{std::move(decoder), std::move(samples)};
  });
  loading_ = load.get_future();
  // The future of std::async would make the game's end wait for a long file.
  std::thread(std::move(load)).detach();
}

void Clip::wait() const {
  if (loading_.valid()) loading_.wait();
}

bool Clip::poll() try {
  if (!loading_.valid()) return true;
  if (loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  Loaded loaded = loading_.get();
  if (loaded.samples.empty()) {
    stream_ = std::move(loaded.decoder);
  } else {
    const int channels = form_ == Form::kMono ? 1 : 2;
    buffer_.emplace().fill(loaded.samples, channels, loaded.decoder->rate());
    seconds_ = static_cast<double>(loaded.samples.size()) / channels / loaded.decoder->rate();
  }
  return true;
} catch (const std::runtime_error& error) {
  std::printf("the sound \"%s\" cannot be played: %s\n", file_.name().c_str(), error.what());
  return true;
}
