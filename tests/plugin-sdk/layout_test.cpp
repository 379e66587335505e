// The SDK and the layout headers against the shared-memory formats.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <json/json.h>

#include <cstring>
#include <fstream>
#include <holm/holm.hpp>
#include <string>
#include <vector>

namespace holm {
namespace {

using testing::ElementsAre;

Json::Value vectors(const char* section) {
  Json::Value all;
  std::ifstream(HOLM_SOURCE "/proto/holm/layout/vectors.json") >> all;
  EXPECT_FALSE(all[section].empty()) << section;
  return all[section];
}

std::uint64_t bits(const Json::Value& hexadecimal) {
  return std::stoull(hexadecimal.asString(), nullptr, 16);
}

TEST(LayoutVectors, Random) {
  for (const Json::Value& vector : vectors("random")) {
    Random random(bits(vector["state"]));
    for (const Json::Value& next : vector["next"]) EXPECT_EQ(random.next(), bits(next));
    EXPECT_EQ(random.unit(), vector["then_unit"].asDouble());
    EXPECT_EQ(random.unit_float(), vector["then_unit_float"].asDouble());
    EXPECT_EQ(random.below(vector["bound"].asUInt()), vector["then_below"].asUInt());
  }
}

TEST(LayoutVectors, Fork) {
  for (const Json::Value& vector : vectors("fork")) {
    EXPECT_EQ(Random(bits(vector["state"])).fork(bits(vector["key"])).next(), bits(vector["next"]));
  }
}

TEST(LayoutVectors, RunState) {
  for (const Json::Value& vector : vectors("run_state")) {
    EXPECT_EQ(layout::run_state(bits(vector["seed"]), vector["system"].asString(),
                                vector["runs"].asUInt64()),
              bits(vector["state"]));
  }
}

TEST(LayoutVectors, SpawnIds) {
  for (const Json::Value& vector : vectors("spawn")) {
    std::vector<layout::EntityId> free;
    for (const Json::Value& entity : vector["free"]) free.push_back(bits(entity));
    const detail::SpawnIds ids{free, vector["slots"].asUInt(), vector["lane"].asUInt(),
                               vector["lanes"].asUInt()};
    EXPECT_EQ(ids[vector["nth"].asUInt64()].id(), bits(vector["entity"]));
  }
}

struct Small {
  std::uint8_t value;
};
HOLM_COMPONENT(Small, value);

struct Wide {
  std::uint64_t value;
};
HOLM_COMPONENT(Wide, value);

constexpr const detail::Signature& kAdd =
    detail::SignatureOf<layout::Op::kAdd, Small, Wide>::kValue;
constexpr const detail::Signature& kDespawn = detail::SignatureOf<layout::Op::kDespawn>::kValue;

class SdkRecorder : public testing::Test {
 protected:
  SdkRecorder() { recorder_.begin(buffer_); }

  template <class T>
  void put(std::size_t column, std::size_t row, T value) {
    std::memcpy(recorder_.column(column) + (row * sizeof(T)), &value, sizeof(T));
  }

  template <class T>
  T at(std::size_t offset, std::size_t row = 0) const {
    T value;
    std::memcpy(&value, buffer_.data() + offset + (row * sizeof(T)), sizeof(T));
    return value;
  }

  std::vector<std::byte> buffer_ = std::vector<std::byte>(20'000);
  detail::Recorder recorder_;
};

TEST_F(SdkRecorder, JoinsLikeCommandsIntoOneRecord) {
  constexpr std::size_t kRows = 1101;  // More than half of what fits, so doubling alone would fail.
  for (std::size_t i = 0; i < kRows; ++i) {
    const std::size_t row = recorder_.add_row(kAdd);
    put<std::uint64_t>(0, row, i + 5000);
    put<std::uint8_t>(1, row, i % 251);
    put<std::uint64_t>(2, row, i * i);
  }
  const std::size_t entities = sizeof(layout::CommandHeader) + 8;
  const std::size_t small = entities + (8 * kRows);
  const std::size_t wide = small + layout::padded(kRows);
  ASSERT_EQ(recorder_.finish(), wide + (8 * kRows));
  EXPECT_EQ(at<layout::CommandHeader>(0).rows, kRows);
  for (std::size_t i = 0; i < kRows; ++i) {
    ASSERT_EQ(at<std::uint64_t>(entities, i), i + 5000);
    ASSERT_EQ(at<std::uint8_t>(small, i), i % 251);
    ASSERT_EQ(at<std::uint64_t>(wide, i), i * i);
  }
}

TEST_F(SdkRecorder, KeepsUnlikeCommandsInOrder) {
  for (const auto* signature : {&kDespawn, &kDespawn, &kAdd, &kDespawn})
    recorder_.add_row(*signature);
  ASSERT_EQ(recorder_.finish(), 32 + 48 + 24);
  std::vector<std::pair<layout::Op, std::uint32_t>> records;
  for (const std::size_t offset : {0, 32, 80}) {
    records.emplace_back(at<layout::CommandHeader>(offset).op,
                         at<layout::CommandHeader>(offset).rows);
  }
  EXPECT_THAT(records,
              ElementsAre(std::pair(layout::Op::kDespawn, 2), std::pair(layout::Op::kAdd, 1),
                          std::pair(layout::Op::kDespawn, 1)));
}

TEST_F(SdkRecorder, RefusesRowsPastItsBuffer) {
  std::size_t rows = 0;
  EXPECT_THROW(while (true) rows = recorder_.add_row(kDespawn) + 1, std::length_error);
  EXPECT_EQ(rows, (buffer_.size() - sizeof(layout::CommandHeader)) / sizeof(Entity));
}

}  // namespace
}  // namespace holm
