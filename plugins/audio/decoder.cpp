#include "decoder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace {

constexpr const char* kBroken = "it is not a whole WAV, Ogg, MP3 or FLAC";

std::int16_t quantise(float sample) {
  if (std::isnan(sample)) return 0;
  return static_cast<std::int16_t>(std::clamp(sample * 32768, -32768.0F, 32767.0F));
}

}  // namespace

Decoder::Decoder(const assets::File& file)
    : file_(sf_open(file.path().c_str(), SFM_READ, &info_), sf_close) {
  if (!file_ || info_.frames <= 0 || info_.frames == SF_COUNT_MAX) {
    throw std::runtime_error(kBroken);
  }
}

Samples Decoder::read_all() {
  constexpr sf_count_t kMaxFrames = 100'000'000;
  constexpr std::size_t kFramesAtOnce = 16'384;
  if (info_.frames > kMaxFrames) {
    throw std::runtime_error("it has over 100 million samples; play it as Music");
  }
  Samples samples;
  while (samples.size() < 2 * kMaxFrames && append(samples, kFramesAtOnce) > 0) {
  }
  if (samples.empty()) throw std::runtime_error(kBroken);
  return samples;
}

Samples Decoder::read_looping(std::size_t frames) {
  Samples samples;
  while (samples.size() < 2 * frames) {
    const std::size_t wanted = frames - samples.size() / 2;
    if (append(samples, wanted) > 0) continue;
    seek(0);
    if (append(samples, wanted) == 0) break;
  }
  return samples;
}

void Decoder::seek(double seconds) {
  sf_seek(file_.get(), static_cast<sf_count_t>(seconds * rate()) % info_.frames, SEEK_SET);
}

std::size_t Decoder::append(Samples& samples, std::size_t frames) {
  const auto channels = static_cast<std::size_t>(info_.channels);
  std::vector<float> block(frames * channels);
  const sf_count_t read = sf_readf_float(file_.get(), block.data(), frames);
  for (sf_count_t i = 0; i < read; ++i) {
    const std::span frame(&block[i * channels], channels);
    const float mean = std::accumulate(frame.begin(), frame.end(), 0.0F) / channels;
    samples.push_back(quantise(channels == 2 ? frame[0] : mean));
    samples.push_back(quantise(channels == 2 ? frame[1] : mean));
  }
  return std::max<sf_count_t>(read, 0);
}
