// State machines. A state is a record, and its transitions name other records.
#include <algorithm>
#include <deps/content.hpp>
#include <holm/suggestion.hpp>

#include "libs/text/wording.hpp"
#include "report_once.hpp"
#include "steps.hpp"

namespace {

using State = deps::content::AnimationStatesRecord;
using States = holm::List<State>;
using Animators = holm::Query<Animator, holm::Optional<Animation>, holm::Optional<Frames>>;

const State* find_state(const States& states, std::string_view id) {
  const State* found = states.find_id(id);
  if (found != nullptr || id.empty()) return found;
  const std::string cause = "no " + holm::text::quote(id) + " in animation_states";
  report_once(cause, [&] {
    std::vector<std::string> known;
    for (const State& state : states) known.push_back(state.id.str());
    return cause + holm::suggestion(id, known);
  });
  return nullptr;
}

/// For an Animation or a Frames. It tells whether the clip has changed.
template <class Player>
bool set_clip(const State& state, const Animator& animator, Player& player) {
  player.speed = static_cast<float>(state.speed) * animator.speed;
  player.loop = state.loop;
  if (player.clip == state.clip.view()) return false;
  player.clip = state.clip;
  return true;
}

/// It is done in every tick, so that an edit of the record shows at once.
bool apply_state(const State& state, const Animator& animator, Animation* animation,
                 Frames* frames) {
  if (animation == nullptr) return set_clip(state, animator, *frames);
  animation->blend = static_cast<float>(state.blend);
  const bool has_mix = std::ranges::equal(state.mix, animation->mix, [](auto& one, auto& other) {
    return one.clip == other.clip.view() && static_cast<float>(one.at) == other.at;
  });
  if (!has_mix) {
    std::vector<MixPoint> mix;
    for (const auto& point : state.mix) mix.push_back({point.clip, static_cast<float>(point.at)});
    animation->mix = mix;
  }
  return set_clip(state, animator, *animation) || !has_mix;
}

/// A transition that is taken if its condition holds, and no earlier one of the entity is.
struct Candidate {
  holm::Entity entity;
  const State* to = nullptr;
  std::optional<std::size_t> question = {};
};

class TransitionChooser {
 public:
  explicit TransitionChooser(const States& states) : states_(states) {}

  void offer(holm::Entity entity, holm::Entity subject, const State& present, bool has_ended) {
    groups_ = {&present};
    while (const State* group = state_at(groups_.back()->group)) {
      if (std::ranges::count(groups_, group) > 0) break;
      groups_.push_back(group);
    }
    for (; !groups_.empty(); groups_.pop_back()) {
      for (const auto& transition : groups_.back()->transitions) {
        const State* to = state_at(transition.to);
        // A group's transition would start its state over in every tick.
        const bool stays = to == &present && groups_.size() > 1;
        if (to == nullptr || stays || (transition.at_end && !has_ended)) continue;
        candidates_.push_back({entity, to});
        if (transition.condition.empty()) return;
        candidates_.back().question = questions_.size();
        questions_.push_back({subject, transition.condition});
      }
    }
  }

  /// At most one for each entity.
  std::vector<Candidate> choose(holm::Ask<deps::content::test>& test) const {
    std::vector<deps::content::Verdict> verdicts(questions_.size());
    if (!questions_.empty()) verdicts = test(questions_).value_or(verdicts);
    std::vector<Candidate> chosen;
    for (const Candidate& candidate : candidates_) {
      if (!chosen.empty() && chosen.back().entity == candidate.entity) continue;
      if (!candidate.question || holds(*candidate.question, verdicts)) chosen.push_back(candidate);
    }
    return chosen;
  }

 private:
  [[nodiscard]] const State* state_at(const deps::content::Ref& ref) const {
    return ref.index < 0 ? nullptr : &states_[ref.index];
  }

  [[nodiscard]] bool holds(std::size_t question,
                           std::span<const deps::content::Verdict> verdicts) const {
    if (const holm::String& error = verdicts[question].error; !error.empty()) {
      report_once("the transition on " + holm::text::quote(questions_[question].condition) +
                  " is not taken: " + error.str());
    }
    return verdicts[question].holds;
  }

  const States& states_;
  std::vector<const State*> groups_;
  std::vector<Candidate> candidates_;
  std::vector<deps::content::Question> questions_;
};

/// Calls then(entity, animator, state, has_changed) for each that has something to play on.
template <class Then>
void apply_states(Animators animators, const States& states, holm::Commands& commands, Then then) {
  animators.each(
      [&](holm::Entity entity, Animator& animator, Animation* animation, Frames* frames) {
        const State* state = find_state(states, animator.state);
        if (state == nullptr) return;
        if (animation != nullptr || frames != nullptr)
          return then(entity, animator, *state, apply_state(*state, animator, animation, frames));
        Animation first;
        apply_state(*state, animator, &first, nullptr);
        commands.add(entity, first);
      });
}

void change_states(Animators animators, holm::Resource<const deps::content::AnimationStates> states,
                   holm::Query<const Playback> playbacks, holm::Query<const FramesPlayback> sheets,
                   holm::Query<const holm::Parent, holm::With<Layer>> layers,
                   holm::Ask<deps::content::test> test, holm::Commands& commands) {
  TransitionChooser chooser(states->records);
  const auto has_ended = [&](holm::Entity entity) {
    if (const Playback* playback = playbacks.get(entity)) return playback->head.has_ended;
    return sheets.contains(entity) && sheets.get(entity)->head.has_ended;
  };
  apply_states(animators, states->records, commands,
               [&](holm::Entity entity, const Animator& animator, const State& state, bool is_new) {
                 const holm::Parent* base = layers.get(entity);
                 const holm::Entity own = base != nullptr ? base->entity : entity;
                 chooser.offer(entity, animator.subject ? animator.subject : own, state,
                               !is_new && has_ended(entity));
               });
  for (const Candidate& taken : chooser.choose(test)) {
    auto [animator, animation, frames] = *animators.get(taken.entity);
    animator.state = taken.to->id;
    // A loop that both states have goes on, and any other clip starts over.
    if (!apply_state(*taken.to, animator, animation, frames) && !taken.to->loop)
      (animation != nullptr ? animation->time : frames->time) = 0;
  }
}

}  // namespace

void declare_states(Schedule& schedule) {
  schedule.each_tick("change-states", change_states,
                     {.when = {holm::Is(&Workload::has_animators, true)}});
  schedule.for_new_entities(
      "apply-new-states",
      [](Animators animators, holm::Resource<const deps::content::AnimationStates> states,
         holm::Commands& commands) {
        apply_states(animators, states->records, commands, [](auto&&...) {});
      });
}
