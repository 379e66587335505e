#include "text/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <cstdio>
#include <utility>

#include "text/shaping.hpp"

Fonts::Fonts(std::string name, Errors errors) : name_(std::move(name)), errors_(errors) {}

void Fonts::list_system_fonts() { FcInit(); }

bool Fonts::refresh() {
  if (!map_ || !asset_ || !asset_->has_changed()) return false;
  recent_.clear();
  older_.clear();
  faces_.reset();
  map_.reset();
  return true;
}

void Fonts::load() {
  const auto ends_with = [&](std::string_view end) {
    return name_.size() > end.size() &&
           g_ascii_strcasecmp(&name_[name_.size() - end.size()], end.data()) == 0;
  };
  if (ends_with(".ttf") || ends_with(".otf")) asset_.emplace(name_);
  map_.emplace(name_, asset_);
  faces_.emplace();
  if (errors_ == Errors::kReported && !map_->error().empty()) std::puts(map_->error().c_str());
}

const TextLayout& Fonts::lay_out(std::string_view text, float width, bool bold) {
  constexpr std::size_t kMaxRecentBytes = 8 << 20;
  constexpr std::size_t kBytesPerEntry = 128;
  if (!map_) load();
  if (text.size() > kMaxTextBytes && errors_ == Errors::kReported &&
      !std::exchange(has_reported_length_, true)) {
    std::printf("a text has %zu bytes, and only the first %zu are drawn; split it\n", text.size(),
                kMaxTextBytes);
  }
  // One byte more tells whether the last character is whole.
  const std::tuple key(text.substr(0, kMaxTextBytes + 1), width > 0 ? width : 0, bold);
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;

  const auto older = older_.find(key);
  TextLayout layout = older != older_.end()
                          ? std::move(older_.extract(older).mapped())
                          : shape_text(text, std::get<float>(key), bold, *map_, *faces_);
  if (recent_bytes_ > kMaxRecentBytes) {
    older_ = std::exchange(recent_, {});
    recent_bytes_ = 0;
  }
  recent_bytes_ += kBytesPerEntry + std::get<0>(key).size() + std::span(layout.glyphs).size_bytes();
  return recent_.emplace(key, std::move(layout)).first->second;
}
