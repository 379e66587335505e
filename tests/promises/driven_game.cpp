#include "tests/promises/driven_game.hpp"

namespace holm::promises {
namespace {

v1::GameSpec in_real_time(v1::GameSpec spec) {
  spec.set_paced(true);
  spec.set_tick_rate(std::chrono::seconds(1) / DrivenGame::kTick);
  return spec;
}

}  // namespace

DrivenGame::DrivenGame(RiggedGame& game) : Kernel(in_real_time(game.spec)), folder_(game.folder) {
  await_request();
}

void DrivenGame::frame(std::chrono::nanoseconds length, const std::vector<v1::Post>& posts) {
  v1::Frame frame;
  frame.set_nanoseconds(length.count());
  frame.mutable_posts()->Add(posts.begin(), posts.end());
  give(frame);
  await_request();
}

harness::Ending DrivenGame::finish() {
  v1::Frame frame;
  frame.set_last(true);
  give(frame);
  return wait();
}

void DrivenGame::give(const v1::Frame& frame) {
  folder_.write("next-frame", frame.SerializeAsString());
  std::filesystem::rename(folder_.path("next-frame"),
                          folder_.path("frame." + std::to_string(given_++)));
}

void DrivenGame::await_request() {
  wait_until([&] { return folder_.has("frame." + std::to_string(given_) + ".wanted"); },
             "a request for a frame");
}

}  // namespace holm::promises
