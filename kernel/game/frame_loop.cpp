#include "kernel/game/frame_loop.hpp"

#include <algorithm>
#include <limits>

#include "absl/strings/str_format.h"
#include "kernel/game/frame_source.hpp"
#include "kernel/game/recording_header.hpp"

namespace holm::kernel {
namespace {

using std::chrono::nanoseconds;
using std::chrono::steady_clock;

// Real time that a frame can claim, which keeps the sums in range.
constexpr nanoseconds kLongestFrame = std::chrono::hours(24 * 365);

class FrameLoop {
 public:
  explicit FrameLoop(Game& game)
      : game_(game),
        pacing_(game.pacing()),
        ticks_left_(game.spec().has_ticks() ? game.spec().ticks()
                                            : std::numeric_limits<std::uint64_t>::max()),
        script_(game.spec().script().begin()) {}

  void run() {
    if (!game_.spec().record().empty()) {
      v1::RecordingHeader header = recording_header(game_.instance());
      *header.mutable_settings() = game_.settings().first();
      auto recorder = Recorder::create(game_.host().folder.locate(game_.spec().record()), header);
      if (!recorder.ok()) return game_.console().report_error(recorder.status());
      recorder_ = *std::move(recorder);
      recorded_builds_ = builds_of(game_.instance());
    }
    apply_requests();
    while (!game_.host().is_stopping && ticks_left_ > 0) {
      count_steps(0);
      game_.swapper().take_over_if_ready(pacing_.paused && pacing_.steps.empty());
      follow_swaps();
      // A hook may have posted, or a save have ended.
      apply_requests();
      game_.saver().announce(false);
      game_.settings().store();
      if (game_.instance().awaits_guest()) {
        game_.wait(Instant::max());
      } else if (game_.replay() != nullptr) {
        play_recorded();
      } else {
        play_live();
      }
    }
  }

 private:
  void follow_swaps() {
    if (std::exchange(installs_, game_.instance().installs()) == game_.instance().installs())
      return;
    const bool has_backend = game_.instance().backend() != nullptr;
    if (std::exchange(had_backend_, has_backend) || has_backend) source_.reset();
    has_other_builds_ = true;
    game_.settings().note_changes();
    if (recorder_ && game_.swapper().has_changed_layouts()) {
      recorder_.reset();
      game_.console().report("the recording ends here, since a swap has changed the types");
    }
  }

  void play_recorded() {
    Replay& replay = *game_.replay();
    if (replay.has_ended()) {
      game_.end_replay();
      if (!game_.spec().has_ticks()) game_.host().request_stop();
      return;
    }
    const bool flat_out = is_flat_out(game_);
    const bool standing = pacing_.paused && !flat_out;
    game_.wait(standing ? Instant::max() : flat_out ? Instant() : replay_due_);
    const Instant now = steady_clock::now();
    if (standing || (!flat_out && now < replay_due_)) return;

    absl::StatusOr<v1::PlayedFrame> frame = replay.next();
    if (!frame.ok()) {
      game_.console().report_error(frame.status());
      return game_.host().request_stop();
    }
    const auto length =
        std::chrono::round<nanoseconds>(length_of(frame->nanoseconds()) / pacing_.time_scale);
    replay_due_ = std::max(replay_due_, now - ecs::Clock::kMaxCatchUp) + length;
    if (flat_out) replay_due_ = now;
    frame->set_ticks(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(frame->ticks(), ticks_left_)));
    if (!frame->builds().empty()) {
      const Builds changes(frame->builds().begin(), frame->builds().end());
      for (const std::string& line :
           describe_swap(changes, builds_of(game_.instance()), game_.ticks()))
        game_.console().report(line);
    }
    play(*frame);
    apply_requests();
  }

  void play_live() {
    if (source_ == nullptr) source_ = frame_source_for(game_);
    std::optional<v1::Frame> given = source_->next();
    if (!given) return;
    count_steps(0);
    const bool flat_out = is_flat_out(game_);

    nanoseconds length = length_of(given->nanoseconds());
    if (game_.was_held(length) && game_.spec().paced())
      length = std::min(length, game_.instance().clock.until_next_tick(pacing_.time_scale));

    v1::PlayedFrame frame;
    frame.set_nanoseconds(length.count());
    frame.set_paused(pacing_.paused);
    if (!flat_out && !pacing_.paused) pass_time(length);
    frame.set_fraction(
        flat_out
            ? 0
            : std::chrono::duration<double>(nanoseconds(game_.instance().clock.phase())).count());

    // When frames do not follow real time, neither may the outcome of a save.
    apply_requests();
    game_.saver().announce(flat_out);
    // Those of tools come first, so that their results are the first too.
    const std::vector<QueuedPosts> posted = std::exchange(game_.instance().posts, {});
    for (const QueuedPosts& each : posted) frame.mutable_posts()->MergeFrom(each.request.posts());
    frame.mutable_posts()->MergeFrom(given->posts());
    const std::uint64_t due = std::min(flat_out         ? 1
                                       : pacing_.paused ? 0
                                                        : pacing_.owed_ticks,
                                       ticks_left_);
    if (std::ranges::any_of(frame.posts(), &v1::Post::has_load)) {
      read_loads(frame);
    } else if (pacing_.paused_itself && !flat_out) {
      follow_script_while_paused(frame);
    } else {
      frame.set_ticks(static_cast<std::uint32_t>(follow_script(frame, due)));
    }
    if (!flat_out) pacing_.owed_ticks -= frame.ticks();

    std::vector<PostResult> results = play(frame);
    auto result = results.begin();
    for (const QueuedPosts& each : posted) {
      v1::PostReply reply;
      for (int i = 0; i < each.request.posts_size(); ++i)
        *reply.add_results() = std::move(*result++);
      each.reply(std::move(reply));
    }
    apply_requests();
    if (given->last()) game_.host().request_stop();
  }

  /// No system runs until the next frame has brought the posts of the save and of the load hooks.
  void read_loads(v1::PlayedFrame& frame) {
    frame.set_only_posts(true);
    game_.saver().wait();
    for (v1::Post& post : *frame.mutable_posts()) {
      if (post.has_load()) read_file_of(*post.mutable_load(), game_.host().folder);
    }
  }

  static nanoseconds length_of(std::uint64_t count) {
    return nanoseconds(std::min<std::uint64_t>(count, kLongestFrame.count()));
  }

  void pass_time(nanoseconds elapsed) {
    ecs::Clock& clock = game_.instance().clock;
    pacing_.owed_ticks += clock.advance(elapsed, pacing_.time_scale);
    // Ever more rarely, so that a game that is always too slow does not fill the console.
    if (clock.dropped() <= 2 * reported_drop_) return;
    reported_drop_ = clock.dropped();
    game_.console().report(
        absl::StrFormat("the game fell behind real time, and has dropped %.2f s of it in all",
                        std::chrono::duration<double>(reported_drop_).count()));
  }

  /// Adds the script's posts for the next tick, and returns how many ticks can run before it has
  /// more.
  std::uint64_t follow_script(v1::PlayedFrame& frame, std::uint64_t ticks) {
    const auto end = game_.spec().script().end();
    for (; ticks > 0 && script_ != end && script_->tick() <= script_time_; ++script_) {
      frame.mutable_posts()->MergeFrom(script_->posts());
    }
    return ticks == 0 || script_ == end ? ticks : std::min(ticks, script_->tick() - script_time_);
  }

  /// A script that has paused the game must get to the line that resumes it.
  void follow_script_while_paused(v1::PlayedFrame& frame) {
    const auto& script = game_.spec().script();
    if (script.empty()) return;
    const bool is_paced = game_.spec().paced();
    owed_script_ticks_ += is_paced ? script_clock_.advance(length_of(frame.nanoseconds()), 1) : 1;
    const std::uint64_t passed = follow_script(frame, owed_script_ticks_);
    owed_script_ticks_ -= passed;
    script_time_ += passed;
    paused_after_script_ = script_ == script.end() ? paused_after_script_ + passed : 0;
    if (is_paced || paused_after_script_ < game_.instance().clock.rate()) return;
    game_.console().report(absl::StrFormat(
        "the script has left the game paused at tick %d, so it ends there", game_.ticks()));
    game_.host().request_stop();
  }

  std::vector<PostResult> play(v1::PlayedFrame& frame) {
    if (recorder_ && std::exchange(has_other_builds_, false)) {
      const Builds before = std::exchange(recorded_builds_, builds_of(game_.instance()));
      frame.clear_builds();
      for (const auto& [package, digest] : changes_between(before, recorded_builds_))
        (*frame.mutable_builds())[package] = digest;
    }
    if (const absl::Status status = recorder_ ? recorder_->write(frame) : absl::OkStatus();
        !status.ok()) {
      game_.console().report_error(status);
      recorder_.reset();
    }
    std::vector<PostResult> results = game_.play(frame);
    ticks_left_ -= frame.ticks();
    script_time_ += frame.ticks();
    count_steps(frame.ticks());
    return results;
  }

  void count_steps(std::uint64_t ticks) {
    auto& steps = pacing_.steps;
    if (!steps.empty()) steps.front().ticks -= std::min(ticks, steps.front().ticks);
    for (; !steps.empty() && steps.front().ticks == 0; steps.pop_front()) {
      v1::TimeReply time;
      time.set_tick(game_.ticks());
      steps.front().reply(time);
    }
  }

  void apply_requests() {
    std::vector<v1::Steering> requests = std::exchange(game_.instance().state().steering, {});
    for (v1::Steering& steering : requests) {
      if (steering.stop()) game_.host().request_stop();
      if (!steering.complaint().empty())
        game_.console().report_error(absl::AbortedError(steering.complaint()));
      // The recording has what came of the rest.
      if (game_.replay() != nullptr) continue;
      if (steering.has_paused() && steering.paused() != pacing_.paused) {
        pacing_.paused = pacing_.paused_itself = steering.paused();
        if (pacing_.paused && game_.instance().backend() == nullptr &&
            game_.spec().script().empty()) {
          game_.console().report("the game has paused itself; `holm resume` lets it go on");
        }
      }
      if (steering.has_time_scale()) pacing_.time_scale = steering.time_scale();
      if (steering.reset()) steering.add_posts()->mutable_reset();
      for (v1::Post& post : *steering.mutable_posts())
        game_.posts().queue_from_run(std::move(post));
      if (steering.has_change_scene()) game_.scenes().request(steering.change_scene());
    }
    if (game_.replay() == nullptr && !requests.empty()) use_files(requests);
  }

  /// Last, so that each save has all the posts that the frame has left.
  void use_files(const std::vector<v1::Steering>& requests) {
    const auto report = [&game = game_](const auto& result) {
      game.console().report_error(result.status());
    };
    v1::Post last_load;
    for (const v1::Steering& steering : requests) {
      if (!steering.save().empty())
        game_.saver().save(steering.save(), report, steering.save_label());
      if (!steering.load().empty()) last_load.mutable_load()->set_path(steering.load());
    }
    for (const v1::Steering& steering : requests) {
      if (!steering.list_saves().empty()) game_.saver().list(steering.list_saves());
    }
    if (!last_load.has_load()) return;
    // So that the outcome of a save goes to the world that asked for it.
    game_.saver().announce(true);
    game_.posts().queue_from_run(std::move(last_load));
  }

  Game& game_;
  Pacing& pacing_;
  std::uint64_t ticks_left_;
  std::uint64_t script_time_ = 0;
  std::uint64_t installs_ = 0;
  bool had_backend_ = false;
  Builds recorded_builds_;
  bool has_other_builds_ = false;
  ecs::Clock script_clock_{game_.instance().clock.rate()};
  std::uint64_t owed_script_ticks_ = 0;
  std::uint64_t paused_after_script_ = 0;
  google::protobuf::RepeatedPtrField<v1::ScriptedPosts>::const_iterator script_;
  std::unique_ptr<FrameSource> source_;
  std::optional<Recorder> recorder_;
  Instant replay_due_ = steady_clock::now();
  nanoseconds reported_drop_{};
};

}  // namespace

void play_frames(Game& game) { FrameLoop(game).run(); }

}  // namespace holm::kernel
