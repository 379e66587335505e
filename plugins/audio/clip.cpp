#include "clip.hpp"

#include <cstdio>
#include <thread>

Clip::Clip(const std::string& name, bool is_streamed) : file_(name) {
  // The frame system has named it.
  if (!file_.exists()) return;
  std::packaged_task<Loaded()> load([file = file_, is_streamed] {
    auto decoder = std::make_unique<Decoder>(file);
    Samples samples = is_streamed ? Samples() : decoder->read_all();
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
    buffer_.emplace().fill(loaded.samples, loaded.decoder->rate());
    seconds_ = static_cast<double>(loaded.samples.size()) / 2 / loaded.decoder->rate();
  }
  return true;
} catch (const std::runtime_error& error) {
  std::printf("the sound \"%s\" cannot be played: %s\n", file_.name().c_str(), error.what());
  return true;
}
