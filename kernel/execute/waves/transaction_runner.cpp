#include "kernel/execute/waves/transaction_runner.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "holm/suggestion.hpp"

namespace holm::kernel {
namespace {

PostResult result_of(PostResult::Kind kind, const std::string& system, const std::string& reason) {
  PostResult result;
  result.set_kind(kind);
  result.set_system(system);
  result.set_reason(reason);
  return result;
}

PostResult no_such_system(const std::string& name, const GameState& state) {
  std::vector<std::string> names;
  names.reserve(state.manual_systems.size());
  for (const auto& [known, system] : state.manual_systems) names.push_back(known);
  return result_of(PostResult::KIND_FAILED, name,
                   "no manual system \"" + name + '"' + suggestion(name, names));
}

}  // namespace

PostResult TransactionRunner::run(const v1::Transaction& transaction, const std::string& caller) {
  std::deque<QueuedTransaction> queue{{transaction, caller}};
  std::optional<PostResult> first;
  for (std::size_t followers = 0; !queue.empty(); ++followers, queue.pop_front()) {
    PostResult result = followers <= kMostFollowers
                            ? attempt(queue.front(), queue)
                            : result_of(PostResult::KIND_FAILED, "",
                                        absl::StrCat("more than ", kMostFollowers,
                                                     " transactions follow from one"));
    announce(queue.front(), result);
    if (!first) first = std::move(result);
  }
  return *std::move(first);
}

PostResult TransactionRunner::attempt(const QueuedTransaction& queued,
                                      std::deque<QueuedTransaction>& followers) {
  ecs::World& world = state_.world;
  ecs::Adoption adoption(world.heap(), ecs::bytes_of(queued.transaction.heap()));
  std::vector<Job> jobs;
  const auto lanes = static_cast<std::uint32_t>(queued.transaction.calls_size());
  for (const v1::Transaction::Call& call : queued.transaction.calls()) {
    const auto found = state_.manual_systems.find(call.system());
    if (found == state_.manual_systems.end()) return no_such_system(call.system(), state_);
    BoundSystem* system = found->second;
    const auto earlier = static_cast<std::uint64_t>(std::ranges::count(jobs, system, &Job::system));
    const Lane lane{static_cast<std::uint32_t>(jobs.size()), lanes};
    Job& job = jobs.emplace_back(Job{system, lane, system->random(earlier), call.argument()});
    if (const auto type = system->declaration().argument) {
      const absl::Status status =
          adoption.adopt(world.registry().layout(*type), ecs::writable_bytes_of(job.argument));
      if (!status.ok())
        return result_of(PostResult::KIND_FAILED, system->name(), std::string(status.message()));
    }
  }

  if (const Job* job = runner_.run_transaction(jobs)) {
    const bool failed = job->state == Job::State::kSkipped;
    return result_of(failed ? PostResult::KIND_FAILED : PostResult::KIND_REFUSED,
                     job->system->name(), job->reason);
  }
  PostResult result = result_of(PostResult::KIND_APPLIED, "", "");
  for (Job& job : jobs) {
    v1::Values& answer = *result.add_answers();
    if (const auto type = job.system->declaration().answer) {
      world.heap().make_local(world.registry().layout(*type),
                              ecs::writable_bytes_of(job.output.bytes), *answer.mutable_heap());
      answer.set_data(std::move(job.output.bytes));
    }
  }
  std::ranges::move(apply_outputs(jobs, state_, console_), std::back_inserter(followers));
  return result;
}

void TransactionRunner::announce(const QueuedTransaction& queued, const PostResult& result) {
  if (result.kind() == PostResult::KIND_FAILED && !queued.caller.empty() &&
      !state_.manual_systems.contains(result.system())) {
    console_.report_once(
        absl::StrCat("a transaction of ", queued.caller, " failed: ", result.reason()));
  }
  ecs::Heap& heap = state_.world.heap();
  ecs::TransactionOutcome outcome{};
  outcome.id = queued.transaction.id();
  outcome.result =
      static_cast<ecs::TransactionOutcome::Result>(result.kind() - PostResult::KIND_APPLIED);
  outcome.caller = heap.intern(ecs::bytes_of(queued.caller));
  outcome.system = heap.intern(ecs::bytes_of(result.system()));
  outcome.reason = heap.intern(ecs::bytes_of(result.reason()));
  state_.world.feeds().queue(ecs::kTransactionOutcome, {std::as_bytes(std::span(&outcome, 1)), 1});
}

}  // namespace holm::kernel
