// Transactions: from a list of names to jobs, and from their end to an outcome.
#pragma once

#include <deque>

#include "holm/v1/control.pb.h"
#include "kernel/execute/runner.hpp"
#include "kernel/execute/waves/apply.hpp"

namespace holm::kernel {

using PostResult = v1::PostReply::Result;

class TransactionRunner {
 public:
  /// The most transactions that can follow from one, by its calls queuing more. The rest fail.
  static constexpr std::size_t kMostFollowers = 1024;

  explicit TransactionRunner(Runner& runner)
      : runner_(runner), state_(runner.context().state), console_(runner.context().host.console) {}

  /// Also runs the transactions that follow from it. It came through read_transaction().
  PostResult run(const v1::Transaction& transaction, const std::string& caller);

 private:
  PostResult attempt(const QueuedTransaction& queued, std::deque<QueuedTransaction>& followers);
  void announce(const QueuedTransaction& queued, const PostResult& result);

  Runner& runner_;
  GameState& state_;
  Console& console_;
};

}  // namespace holm::kernel
