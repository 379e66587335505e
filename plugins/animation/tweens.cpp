// The system `tween` may write every component. So that other games do not pay for that, it runs
// only while there are tweens, and sees only their targets.
#define GLM_ENABLE_EXPERIMENTAL
#include <algorithm>
#include <glm/gtx/easing.hpp>
#include <unordered_set>

#include "field_paths.hpp"
#include "libs/text/wording.hpp"
#include "playhead.hpp"
#include "report_once.hpp"
#include "steps.hpp"

namespace {

double ease_in(Curve curve, double share) {
  if (share <= 0 || share >= 1) return std::clamp(share, 0.0, 1.0);
  switch (curve) {
    case Curve::sine:
      return glm::sineEaseIn(share);
    case Curve::quadratic:
      return glm::quadraticEaseIn(share);
    case Curve::cubic:
      return glm::cubicEaseIn(share);
    case Curve::quartic:
      return glm::quarticEaseIn(share);
    case Curve::exponential:
      return glm::exponentialEaseIn(share);
    case Curve::circular:
      return glm::circularEaseIn(share);
    case Curve::back:
      return glm::backEaseIn(share);
    case Curve::elastic:
      return glm::elasticEaseIn(share);
    case Curve::bounce:
      return glm::bounceEaseIn(share);
    default:
      return share;
  }
}

double eased(const Tween& tween, double share) {
  if (tween.ease == Ease::start) return ease_in(tween.curve, share);
  if (tween.ease == Ease::end) return 1 - ease_in(tween.curve, 1 - share);
  const double half = ease_in(tween.curve, 2 * std::min(share, 1 - share)) / 2;
  return share < 0.5 ? half : 1 - half;
}

struct Progress {
  double share = 0;  ///< Of the way from `from` to `to`.
  bool has_ended = false;
};

Progress progress_of(const Tween& tween, double elapsed) {
  const double legs_in_play = tween.back_and_forth ? 2 : 1;
  const double legs = elapsed / tween.seconds;
  // A float is too coarse for a long tween to end in the tick that its seconds say.
  const double tolerance = kTimeTolerance / tween.seconds + 1e-7 * legs;
  const bool is_over = tween.repeat >= 0 && legs + tolerance >= (tween.repeat + 1.0) * legs_in_play;
  if (is_over || !(tween.seconds > 0) || !std::isfinite(legs))
    return {tween.back_and_forth ? 0.0 : 1.0, true};
  const double phase = std::fmod(legs, legs_in_play);
  return {eased(tween, phase > 1 ? 2 - phase : phase)};
}

/// One number stands for all.
double number_at(const holm::List<double>& numbers, std::size_t index, std::size_t count,
                 const std::string& name) {
  if (numbers.size() != 1 && numbers.size() != count) {
    throw std::invalid_argument('"' + name + "\" has " + std::to_string(numbers.size()) +
                                " numbers; give it " + (count == 1 ? "" : "1 or ") +
                                std::to_string(count));
  }
  const double number = numbers[numbers.size() == 1 ? 0 : index];
  if (!std::isfinite(number)) throw std::invalid_argument('"' + name + "\" is not finite");
  return number;
}

/// It tells whether the tween has ended.
bool advance_tween(Tween& tween, double seconds, const holm::Row& target, const FieldPaths& paths) {
  tween.time = finite_or_zero(tween.time) + seconds;
  const double elapsed = tween.time - finite_or_zero(tween.delay);
  if (elapsed < kTimeTolerance) return false;
  std::vector<double> numbers = paths.read(target, tween.field);
  if (tween.from.empty()) tween.from = numbers;
  const auto [share, has_ended] = progress_of(tween, elapsed);
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    numbers[n] = std::lerp(number_at(tween.from, n, numbers.size(), "from"),
                           number_at(tween.to, n, numbers.size(), "to"), share);
  }
  paths.write(target, tween.field, numbers);
  return has_ended;
}

void mark_targets(holm::Query<const Tween> tweens, holm::Query<holm::With<Tweened>> marked,
                  holm::Context& ctx, holm::Commands& commands) {
  std::unordered_set<holm::Entity> targets;
  tweens.each([&](holm::Entity entity, const Tween& tween) {
    const holm::Entity target = tween.target ? tween.target : entity;
    if (targets.insert(target).second && ctx.alive(target) && !marked.contains(target))
      commands.add(target, Tweened{});
  });
  marked.each([&](holm::Entity entity) {
    if (!targets.contains(entity)) commands.remove<Tweened>(entity);
  });
}

constexpr std::array<std::string_view, 4> kNeverTweened{"animation.Tween", "animation.Tweened",
                                                        "holm.Children", "holm.Parent"};

/// Matches an entity that is there only for its tween.
holm::Terms bare_entities(const holm::Plugin& plugin) {
  holm::Terms terms;
  terms.with("animation.Tween");
  for (const holm::Type& type : plugin.types()) {
    if (type.role == holm::Role::kComponent && std::ranges::count(kNeverTweened, type.name) == 0)
      terms.without(type.name);
  }
  return terms;
}

}  // namespace

void declare_tweens(Schedule& schedule, const holm::Plugin& plugin) {
  static const FieldPaths paths(plugin, kNeverTweened);
  const holm::Is has_tweens(&Workload::has_tweens, true);
  schedule.each_tick("mark-tweened", mark_targets, {.when = {has_tweens}});
  schedule.each_tick(
      "tween",
      [seconds = schedule.tick_length()](holm::Query<Tween> tweens, holm::UntypedQuery targets,
                                         holm::UntypedQuery bare, holm::Writer<TweenEnded> ended,
                                         holm::Commands& commands) {
        tweens.each([&](holm::Entity entity, Tween& tween) {
          const holm::Entity target = tween.target ? tween.target : entity;
          try {
            if (const auto row = targets.get(target)) {
              if (!advance_tween(tween, seconds, *row, paths)) return;
              ended.send({target, tween.field, tween.tag});
            }
          } catch (const std::invalid_argument& error) {
            report_once("cannot tween " + holm::text::quote(tween.field) + ": " + error.what());
          }
          bare.contains(entity) ? commands.despawn(entity) : commands.remove<Tween>(entity);
        });
      },
      {.when = {has_tweens},
       .queries = {holm::Terms(paths.terms()).with("animation.Tweened"), bare_entities(plugin)}});
}
