#include "holm/system/context.hpp"

#include <absl/strings/str_cat.h>

#include <stdexcept>
#include <string>

#include "holm/v1/plugin.pb.h"
#include "process/failure.hpp"
#include "process/run.hpp"

namespace holm {

Entity Context::player() const {
  if (!player_) throw std::logic_error("ctx.player() needs the option `.per_player = true`");
  return player_;
}

void Context::refuse(std::string_view reason) { run_->refuse(reason); }
void Context::quit() { run_->steering().set_stop(true); }
void Context::pause() { run_->steering().set_paused(true); }
void Context::resume() { run_->steering().set_paused(false); }
void Context::reset() { run_->steering().set_reset(true); }

void Context::quit(std::string_view complaint) {
  quit();
  run_->steering().set_complaint(detail::as_utf8(complaint));
}

void Context::set_time_scale(double scale) {
  const bool in_range = scale > 0 && scale <= 100;
  if (!in_range) {
    throw std::out_of_range(absl::StrCat("a time scale is above 0 and at most 100, not ", scale,
                                         "; to stop time, use ctx.pause()"));
  }
  run_->steering().set_time_scale(scale);
}

void Context::save(std::string_view path) {
  if (path.empty() || detail::as_utf8(path) != path) {
    throw std::logic_error("ctx.save needs the path of a file, in UTF-8");
  }
  run_->steering().set_save(std::string(path));
}

}  // namespace holm
