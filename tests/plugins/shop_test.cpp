// examples/shop, played by the `holm` command.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugins/witness_game.hpp"

namespace holm::tools {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Shop : public testing::Test {
 protected:
  Shop() {
    copy_built_game(game, "shop");
    game.write("game.toml", game.read("game.toml") + "[faults]\ndeadline = '60s'\n");
  }

  Result run(Lines arguments, int status = 0) {
    arguments.insert(arguments.begin(), {"run", "--headless", "--dump", game.path("dump.json"),
                                         "--report", game.path("report.json")});
    Result result = run_holm(game, arguments);
    EXPECT_EQ(result.status, status) << result.errors << result.output;
    return result;
  }
  Result play(int ticks, int status = 0) {
    return run({"--input", game.path("play.txt"), "--ticks", std::to_string(ticks)}, status);
  }

  std::string hash() { return game.read_json("report.json")["hash"].asString(); }
  std::vector<Json::Value> all(const std::string& component) {
    return values_of(component, game.read_json("dump.json"));
  }
  /// The first player's coins, and then their items.
  Lines belongings() {
    Lines owned{all("wallet.Wallet").at(0)["coins"].asString()};
    const Json::Value items = all("inventory.Bag").at(0)["items"];
    owned.reserve(1 + items.size());
    for (const Json::Value& item : items) owned.push_back(item["name"].asString());
    return owned;
  }

  /// Rebuilds the inventory so that it is killed as `put` ends: after the wallet's write and its
  /// own, and before the commit. The file kill-TICK asks for that once, and kill-always every time.
  void rig_inventory() {
    const std::string file = "plugins/inventory/inventory.cpp";
    std::string source = game.read(file);
    source.insert(source.find('\n', source.find("static void put(")), R"(
        struct Killer {
          std::string once;
          ~Killer() {
            if (unlink(once.c_str()) == 0 || access("kill-always", F_OK) == 0) raise(SIGKILL);
          }
        } killer{"kill-" + std::to_string(ctx.tick())};)");
    game.write(file, "#include <signal.h>\n#include <unistd.h>\n" + source);
  }

  GameFolder game;
};

TEST_F(Shop, TakesTheCoinsOnlyIfTheItemFits) {
  play(100);
  EXPECT_THAT(belongings(), ElementsAre("48", "rope"));

  const Result result = play(480);
  EXPECT_THAT(
      lines_after("[shop] ", result),
      ElementsAre("Player 1 offers 2 coins for the rope", "sold",
                  "Player 1 offers 20 coins for the anvil", "no sale: the anvil does not fit",
                  "Player 1 offers 10 coins for the anvil", "sold",
                  "Bea offers 60 coins for the ruby", "no sale: 10 coins are missing"));
  EXPECT_THAT(belongings(), ElementsAre("38", "anvil"));
  EXPECT_THAT(all("wallet.Wallet"), SizeIs(1));
  EXPECT_THAT(all("inventory.Litter"), IsEmpty());
}

TEST_F(Shop, ADroppedItemBecomesAPrefab) {
  play(130);
  EXPECT_THAT(belongings(), ElementsAre("48"));
  ASSERT_THAT(all("inventory.Litter"), SizeIs(1));
  EXPECT_EQ(all("inventory.Litter")[0]["seconds_left"].asFloat(), 3);
  EXPECT_EQ(all("inventory.Item").back()["name"].asString(), "rope");
}

TEST_F(Shop, APurchaseSurvivesAKillBetweenThePaymentAndTheCommit) {
  play(200);
  const std::string undisturbed = hash();

  rig_inventory();
  for (const char* purchase : {"kill-30", "kill-90", "kill-150"}) game.write(purchase, "");
  play(200);
  EXPECT_EQ(game.read_json("report.json")["plugins"]["inventory"]["restarts"].asInt(), 3);
  EXPECT_THAT(belongings(), ElementsAre("38", "anvil"));
  EXPECT_EQ(hash(), undisturbed);

  game.write("kill-always", "");
  const Result result = play(40, 3);
  EXPECT_THAT(result.output, HasSubstr("no sale: "));
  EXPECT_THAT(belongings(), ElementsAre("50"));
}

TEST_F(Shop, ARecordingPlaysToTheSameHash) {
  run({"--ticks", "300"});
  const std::string idle = hash();
  run({"--input", game.path("play.txt"), "--ticks", "300", "--record", game.path("recording")});
  const std::string recorded = hash();
  EXPECT_NE(recorded, idle);

  run({"--input", game.path("recording"), "--ticks", "300"});
  EXPECT_EQ(hash(), recorded);
}

TEST_F(Shop, GoesOnFromASaveAsIfUnbroken) {
  const std::string before = "10 tap buy\n20 tap drop\n30 join Bea\n99 press browse\n99 tap buy\n";
  const std::string after = "+5 release browse\n+1 tap browse\n+30 player 2 tap buy\n+9 join Cy\n";
  game.write("whole.txt", before + "100 tap drop\n" + after);
  run({"--input", game.path("whole.txt"), "--ticks", "260"});
  const std::string unbroken = hash();

  game.write("first.txt", before);
  run({"--input", game.path("first.txt"), "--ticks", "100", "--save", game.path("save")});
  EXPECT_THAT(belongings(), ElementsAre("28", "anvil"));
  game.write("second.txt", "0 tap drop\n" + after);
  run({"--input", game.path("second.txt"), "--ticks", "160", "--load", game.path("save")});
  EXPECT_EQ(hash(), unbroken);
}

TEST_F(Shop, HasNoHiddenStateAndNothingToWarnOf) {
  game.write("short.txt", "0 press buy\n0 join\n2 tap drop\n3 player 2 leave");
  run({"--input", game.path("short.txt"), "--ticks", "4", "--verify"});
  EXPECT_THAT(belongings(), ElementsAre("48"));
  const Result plan = run_holm(game, {"plan"});
  EXPECT_THAT(plan.output, HasSubstr("shop.buy"));
  EXPECT_THAT(plan.output + plan.errors, testing::Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace holm::tools
