#include "holm/system/context.hpp"

#include <absl/strings/str_cat.h>

#include <stdexcept>
#include <string>

#include "holm/v1/plugin.pb.h"
#include "process/failure.hpp"
#include "process/run.hpp"

namespace holm {
namespace {

std::string checked_path(std::string_view path, const char* need) {
  if (path.empty() || detail::as_utf8(path) != path)
    throw std::logic_error(absl::StrCat(need, ", in UTF-8"));
  return std::string(path);
}

}  // namespace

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

void Context::save(std::string_view path) { save(path, ""); }

void Context::save(std::string_view path, std::string_view label) {
  run_->steering().set_save(checked_path(path, "ctx.save needs the path of a file"));
  run_->steering().set_save_label(detail::as_utf8(label));
}

void Context::load(std::string_view path) {
  run_->steering().set_load(checked_path(path, "ctx.load needs the path of a file"));
}

void Context::list_saves(std::string_view folder) {
  run_->steering().set_list_saves(
      checked_path(folder, "ctx.list_saves needs the path of a folder"));
}

void Context::change_scene(std::string_view scene, double fade) {
  const bool in_range = fade >= 0 && fade <= 60;
  if (!in_range)
    throw std::out_of_range(absl::StrCat("a fade takes from 0 to 60 seconds, not ", fade));
  v1::Post::ChangeScene& change = *run_->steering().mutable_change_scene();
  change.set_scene(checked_path(scene, "ctx.change_scene needs the name or the path of a scene"));
  change.set_keep("core.Keep");
  change.set_delay(fade);
}

}  // namespace holm
