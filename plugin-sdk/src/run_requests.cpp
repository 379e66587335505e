// What a system's function asks of the kernel, besides commands and events.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "catalogue.hpp"
#include "crash_report.hpp"
#include "failure.hpp"
#include "holm/ask.hpp"
#include "holm/untyped_ask.hpp"
#include "holm/v1/plugin.pb.h"
#include "local_heap.hpp"
#include "packing.hpp"
#include "run.hpp"
#include "runner.hpp"

namespace holm {
namespace detail {

const Catalogue& Run::catalogue() const { return runner_->catalogue(); }

void Run::refuse(std::string_view reason) {
  require_serial("ctx.refuse");
  if (system_->trigger() != Trigger::kManual) {
    throw std::logic_error("only a manual system can refuse, and this one tried to: " +
                           std::string(reason));
  }
  if (!done_->has_refusal()) done_->set_refusal(as_utf8(reason));
  throw Refusal();  // NOLINT(hicpp-exception-baseclass)
}

v1::Steering& Run::steering() {
  require_serial("holm::Context to steer the game");
  return *done_->mutable_steering();
}

Answer<const void*> Run::ask(std::size_t nth, std::span<const std::byte> arguments,
                             std::size_t rows) {
  require_serial("a holm::Ask");
  if (rows == 0) return {{}, nullptr};

  v1::ToPlugin reply;
  {
    // Neither the arguments nor what nested runs make outlive the answer.
    const LocalHeapMark mark;
    const Array copy = allocate_array(arguments.size());
    std::copy(arguments.begin(), arguments.end(), copy.bytes);
    v1::FromPlugin question;
    v1::Ask& ask = *question.mutable_ask();
    ask.set_id(request_->id());
    ask.set_system(static_cast<std::uint32_t>(nth));
    ask.set_arguments_offset(copy.offset);
    ask.set_rows(rows);
    runner_->ask(question, reply);
    note_run(system_->full_name.c_str(), request_->tick());
  }

  if (!reply.answer().has_answers()) return {Answer<>(reply.answer().reason()), nullptr};
  return {{}, bind_view(reply.answer().answers()).data};
}

std::uint64_t Run::transact(const Transaction& transaction) {
  require_serial("holm::Commands");
  v1::Transaction message;
  for (const Transaction::Step& step : transaction.steps()) {
    v1::Transaction::Call& call = *message.add_calls();
    call.set_system(as_utf8(catalogue().full_name(step.system)));
    if (step.untyped == nullptr) runner_->check_call(call.system(), step.type, std::nullopt);
    call.set_argument(step.argument.data(), step.argument.size());
  }
  // A fork takes no step, and this key is not one that an entity has.
  const layout::Random ids = layout::Random(request_->random()).fork(~std::uint64_t{0} >> 32U);
  const std::uint64_t id = ids.fork(done_->transactions_size()).next();
  message.set_id(id);
  done_->add_transactions()->Swap(&message);
  return id;
}

void Run::set_state(std::span<const std::byte> state) {
  const Array copy = allocate_array(state.size());
  std::copy(state.begin(), state.end(), copy.bytes);
  done_->set_state_offset(copy.offset);
  done_->set_state_size(state.size());
}

Answer<> ask(void* run, std::size_t nth, const void* arguments, std::size_t rows, void* answers) {
  Run& asker = *static_cast<Run*>(run);
  const Callee& callee = *asker.system().asks[nth];
  const std::size_t size = callee.argument == nullptr ? 0 : rows * callee.argument->shape->size;
  const auto reply = asker.ask(nth, {static_cast<const std::byte*>(arguments), size}, rows);
  if (!reply) return Answer<>(reply.reason());
  if (callee.answer != nullptr && rows > 0)
    clone_values(*callee.answer->shape, *reply, answers, rows);
  return {};
}

}  // namespace detail

UntypedAsk UntypedAsks::operator[](std::size_t index) const {
  if (index >= size_) {
    throw std::out_of_range(absl::StrCat("no ask ", index, "; the option `asks` has ", size_));
  }
  return {run_, index};
}

Answer<Values> UntypedAsk::operator()(const Values& arguments) const {
  const detail::System& system = run_->system();
  const auto [argument, answer] = system.untyped_asks[nth_];
  if (arguments.type() != argument) {
    const auto name_of = [](const Type* type) {
      return std::string(type == nullptr ? "nothing" : type->name);
    };
    throw std::logic_error(absl::StrCat(system.options.asks[nth_].system, " takes ",
                                        name_of(argument), ", but is asked with ",
                                        name_of(arguments.type())));
  }
  const std::size_t rows = argument == nullptr ? 1 : arguments.size();
  const auto reply = run_->ask(system.asks.size() + nth_, arguments.bytes(), rows);
  if (!reply) return {Answer<>(reply.reason()), {}};
  Values answers = answer == nullptr ? Values() : Values(*answer, rows);
  if (!answers.bytes_.empty()) {
    detail::clone_values(*answer->shape, *reply, answers.bytes_.data(), rows);
  }
  return {{}, std::move(answers)};
}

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

std::uint64_t Commands::transact(const Transaction& transaction) {
  return run_->transact(transaction);
}

SpawnedScene Commands::add_scene(std::string_view name, const detail::Signature& signature) {
  detail::require_serial("holm::Commands");
  const detail::Scene& scene = run_->catalogue().scene(name);
  recorder_.add_record(signature, 1, scene.id);
  spawned_ += scene.size;
  return {Batch(&offer_, spawned_ - scene.size, scene.size), &scene};
}

Entity SpawnedScene::named(std::string_view name) const { return (*this)[scene_->place_of(name)]; }

Transaction& Transaction::call(std::string_view system, const Values& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::span<const std::byte> bytes = arguments[i].bytes();
    steps_.push_back(
        {std::string(system), nullptr, {bytes.begin(), bytes.end()}, arguments.type()});
  }
  return *this;
}

Transaction& Transaction::append(std::string_view system, const detail::TypeEntry* type,
                                 const void* argument) {
  const auto* bytes = static_cast<const std::byte*>(argument);
  const std::size_t size = type == nullptr ? 0 : type->shape->size;
  steps_.push_back({std::string(system), type, {bytes, bytes + size}});
  return *this;
}

}  // namespace holm
