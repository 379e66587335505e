// Asking and transactions, between the packages of plugins/market.cpp.
#include <array>
#include <csignal>
#include <tuple>

#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::resource;
using harness::text;
using testing::ElementsAre;
using testing::HasSubstr;
using Result = v1::PostReply::Result;

const std::vector<std::string> kMarket{"tally", "wallet", "bag", "shop"};
constexpr int kAlways = RiggedGame::kAlways;

/// Also the layout of an Order.
struct Account {
  std::uint64_t total;
  layout::Handle last;
};

struct Answers {
  std::uint64_t given, missing, sum;
  layout::Handle last;
};

struct Outcomes {
  std::array<std::uint64_t, 3> committed_refused_failed;
  std::uint64_t awaited, recognised;
  layout::Handle last;
};

Answers answers_of(const Ending& ending, const std::string& package) {
  return resource<Answers>(ending.world(), package + ".Answers");
}

Outcomes outcomes_of(const Ending& ending) {
  return resource<Outcomes>(ending.world(), "shop.Outcomes");
}

// The resources, spawns and events of exactly this many purchases, and of no part of another.
void expect_purchases(const Ending& ending, std::uint64_t purchases) {
  const v1::Snapshot& world = ending.world();
  for (const auto& [package, price, calls] :
       {std::tuple<std::string, int, int>{"wallet", 6, 2}, {"bag", 5, 1}}) {
    SCOPED_TRACE(package);
    EXPECT_EQ(resource<Account>(world, package + ".Account").total, purchases * price);
    EXPECT_EQ(resource<std::uint64_t>(world, package + ".Audit"), purchases * price);
    EXPECT_EQ(harness::entities_with(world, package + ".Receipt").size(), purchases * calls);
  }
  EXPECT_EQ(text(world, resource<Account>(world, "wallet.Account").last), "tip");
}

void disable(RiggedGame& game, const std::string& system) {
  v1::SystemOverride& change = *game.spec.add_overrides();
  change.set_system(system);
  change.set_disabled(true);
}

TEST(Asking, QuestionsNestBetweenTwoPluginsInBothDirectionsAtOnce) {
  for (const std::uint32_t jobs : {0, 1}) {
    RiggedGame game(kMarket, {"JITTER=1"});
    game.spec.set_jobs(jobs);
    const Ending ending = game.play(4);

    ASSERT_EQ(ending.exit_status, 0) << ending.errors;
    // Each of two questions adds the wallet's total, which is 0, 6, 6 and 12.
    EXPECT_EQ(answers_of(ending, "shop").sum, (4 * (1101 + 1102)) + (2 * 24));
    EXPECT_EQ(answers_of(ending, "bag").sum, answers_of(ending, "shop").sum);
    EXPECT_EQ(answers_of(ending, "wallet").sum, (4 * (101 + 102)) + (2 * 24));
    EXPECT_EQ(text(ending.world(), answers_of(ending, "bag").last), "two quote weigh rate");
    expect_only_casualty(ending, "");
  }
}

TEST(Asking, ARefusalGivesItsReasonAndIsNoFault) {
  const RiggedGame game(kMarket);
  game.set_trap({"wallet.rate", 3}, "refuse", kAlways);
  const Ending ending = game.play(4);

  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(answers_of(ending, "shop").given, 3U);
  EXPECT_EQ(text(ending.world(), answers_of(ending, "shop").last), "not today");
  expect_only_casualty(ending, "");
}

TEST(Asking, ADisabledCalleeGivesNoAnswer) {
  RiggedGame game(kMarket);
  disable(game, "wallet.quote");
  const Ending ending = game.play(4);

  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(answers_of(ending, "shop").missing, 4U);
  EXPECT_THAT(text(ending.world(), answers_of(ending, "shop").last), HasSubstr("wallet.quote"));
  EXPECT_EQ(answers_of(ending, "wallet").given, 4U);
}

TEST(Asking, ACalleeThatCrashesInOneTickCostsOneAnswer) {
  RiggedGame game(kMarket);
  disable(game, "wallet.look");
  disable(game, "bag.look");
  game.set_trap({"wallet.rate", 1}, "kill", kAlways);
  const Ending ending = game.play(4);

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_EQ(game.visits({"wallet.rate", 1}).size(), 3U);
  EXPECT_EQ(ending.plugin("wallet").skipped_runs(), 1U);
  EXPECT_EQ(answers_of(ending, "shop").given, 3U);
  EXPECT_EQ(answers_of(ending, "shop").missing, 1U);
  expect_only_casualty(ending, "wallet");
  expect_purchases(ending, 2);
}

TEST(Asking, ACalleeThatAlwaysCrashesIsQuarantinedAndItsCallersGoOn) {
  const RiggedGame game(kMarket);
  game.set_trap({"bag.weigh"}, "kill", kAlways);
  const Ending ending = game.play(6);

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("bag.weigh at tick 0 was killed by SIGKILL"));
  EXPECT_EQ(ending.plugin("bag").state(), v1::PluginStatus::STATE_QUARANTINED);
  expect_only_casualty(ending, "bag");
  for (const char* caller : {"shop", "wallet"}) {
    EXPECT_EQ(answers_of(ending, caller).missing, 6U) << caller;
    EXPECT_THAT(text(ending.world(), answers_of(ending, caller).last), HasSubstr("quarantined"));
  }
  EXPECT_THAT(text(ending.world(), outcomes_of(ending).last), HasSubstr("bag is quarantined"));
}

TEST(Asking, ACalleeThatHangsIsBlamedAndItsCallerIsNot) {
  RiggedGame game(kMarket);
  game.spec.mutable_faults()->set_deadline_seconds(2);
  disable(game, "wallet.look");
  disable(game, "bag.look");
  game.set_trap({"bag.weigh", 1}, "hang", 2);
  const Ending ending = game.play(3);

  EXPECT_THAT(ending.errors, HasSubstr("bag.weigh at tick 1 passed its deadline"));
  EXPECT_EQ(answers_of(ending, "shop").given, 2U);
  expect_only_casualty(ending, "bag");
}

TEST(Asking, CyclesAndCalleesThatWriteAreRefused) {
  const Ending cycle = RiggedGame(kMarket, {"MISTAKE=ask_in_a_cycle"}).play(1);
  expect_refusal(cycle, "ask each other in a cycle");
  for (const char* name : {"wallet.quote", "bag.weigh", "wallet.rate"})
    EXPECT_THAT(cycle.errors, HasSubstr(name));
  expect_refusal(RiggedGame(kMarket, {"MISTAKE=ask_a_writer"}).play(1),
                 "shop.pry cannot ask wallet.book");
}

TEST(Transactions, ARefusalUndoesWritesCommandsAndEventsWithOrWithoutRollback) {
  for (const bool no_rollback : {false, true}) {
    SCOPED_TRACE(no_rollback ? "without rollback" : "with rollback");
    RiggedGame game(kMarket);
    game.spec.mutable_faults()->set_no_rollback(no_rollback);
    const Ending ending = game.play(6);

    ASSERT_EQ(ending.exit_status, 0) << ending.errors;
    expect_purchases(ending, 3);
    expect_only_casualty(ending, "");
    EXPECT_THAT(outcomes_of(ending).committed_refused_failed, ElementsAre(3, 3, 0));
    EXPECT_EQ(outcomes_of(ending).recognised, 6U);
    EXPECT_EQ(text(ending.world(), outcomes_of(ending).last), "shop.buy|bag.book|it does not fit");
  }
}

TEST(Transactions, EachCallSeesTheEarlierOnesAndHasItsOwnRandomNumbers) {
  const Ending ending = RiggedGame(kMarket).play(1);

  const auto receipts =
      harness::values<std::array<std::uint64_t, 2>>(ending.world(), "wallet.Receipt");
  ASSERT_EQ(receipts.size(), 2U);
  EXPECT_EQ(receipts[0][0], 5U);
  EXPECT_EQ(receipts[1][0], 6U);
  EXPECT_NE(receipts[0][1], receipts[1][1]);
}

TEST(Transactions, AnUnknownSystemFailsTheWholeList) {
  const RiggedGame game(kMarket);
  game.set_trap({"shop.buy", 2}, "misspell");
  const Ending ending = game.play(3);

  expect_purchases(ending, 1);
  expect_only_casualty(ending, "");
  EXPECT_THAT(outcomes_of(ending).committed_refused_failed, ElementsAre(1, 1, 1));
  EXPECT_THAT(ending.errors, HasSubstr(R"(no manual system "bag.bok"; did you mean "bag.book"?)"));
}

TEST(Transactions, ACallThatCrashesForGoodFailsTheWholeList) {
  const RiggedGame game(kMarket);
  game.set_trap({"bag.put", 2}, "kill", kAlways);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_EQ(game.visits({"bag.put", 2}).size(), 3U);
  expect_purchases(ending, 1);
  expect_only_casualty(ending, "bag");
  EXPECT_THAT(outcomes_of(ending).committed_refused_failed, ElementsAre(1, 1, 1));
  EXPECT_THAT(text(ending.world(), outcomes_of(ending).last),
              testing::ContainsRegex(R"(^shop.buy\|bag.book\|.*SIGKILL)"));
}

TEST(Transactions, EndlessFollowUpsAreCutOffAndTheGameGoesOn) {
  const RiggedGame game(kMarket);
  game.set_trap({"shop.buy", 0}, "go_on_forever");
  const Ending ending = game.play(3);

  expect_purchases(ending, 2);
  EXPECT_THAT(outcomes_of(ending).committed_refused_failed, ElementsAre(2 + 1024, 1, 1));
  EXPECT_THAT(ending.errors, HasSubstr("more than 1024 transactions follow from one"));
}

TEST(Transactions, APostedOneGivesItsAnswersOrItsRefusal) {
  RiggedGame game(kMarket);
  game.spec.set_paused(true);
  harness::Kernel kernel(game.spec);
  const auto purchase = [&](std::uint64_t price) {
    v1::Post post;
    post.mutable_transact()->set_heap("posted");
    post.mutable_transact()->add_calls()->set_system("wallet.book");
    v1::Transaction::Call& put = *post.mutable_transact()->add_calls();
    put.set_system("bag.book");
    put.set_argument(bytes_of(Account{price, layout::local_handle(0, 6)}));
    return kernel.control().post(post);
  };

  const Result refused = purchase(11);
  EXPECT_EQ(refused.kind(), Result::KIND_REFUSED);
  EXPECT_EQ(refused.system(), "bag.book");
  EXPECT_EQ(refused.reason(), "it does not fit");
  const Result applied = purchase(10);
  EXPECT_EQ(applied.kind(), Result::KIND_APPLIED);
  ASSERT_EQ(applied.answers_size(), 2);
  // The first call takes the default argument, whose value is 1.
  EXPECT_THAT(applied.answers(0).data(), testing::StartsWith(bytes_of(std::uint64_t{1})));
  EXPECT_THAT(applied.answers(1).heap(), HasSubstr("posted is booked"));

  kernel.control().step(1);
  EXPECT_THAT(outcomes_of(kernel.stop()).committed_refused_failed, ElementsAre(2, 1, 0));
}

/// The point at which a run stands, and the package that is killed meanwhile.
class KillInACall : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(KillInACall, ChangesNothing) {
  const auto& [point, victim] = GetParam();
  RiggedGame game(kMarket);
  game.set_trap({point, 2}, "meet");
  game.spec.set_ticks(5);
  harness::Kernel kernel(game.spec);

  kernel.wait_until([&] { return game.folder.has("waiting"); }, "the call");
  const pid_t pid = game.launches(victim).back();
  ASSERT_EQ(::kill(pid, SIGKILL), 0);
  kernel.wait_until([&] { return !harness::is_running(pid); }, "the death");
  game.folder.write("killed");
  const Ending ending = kernel.wait();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin(victim).restarts(), 1U);
  expect_only_casualty(ending, victim);
  expect_purchases(ending, 3);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 5)) << ending.errors;
}

// Each call of the transaction and each link of the chain of questions, with each package.
INSTANTIATE_TEST_SUITE_P(Calls, KillInACall,
                         testing::Combine(testing::Values("wallet.pay", "bag.put", "wallet.tip",
                                                          "wallet.rate", "bag.weigh",
                                                          "wallet.quote", "shop.look"),
                                          testing::Values("wallet", "bag", "shop")),
                         [](const auto& info) {
                           const std::string& point = std::get<0>(info.param);
                           return std::get<1>(info.param) + "_during_" +
                                  point.substr(point.find('.') + 1);
                         });

}  // namespace
}  // namespace holm::promises
