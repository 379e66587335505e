// What the compiler makes of the public headers and of generated ones.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tests/plugin-sdk/run_program.hpp"
#include "tests/plugin-sdk/scenario_game.hpp"
#include "tools/bindings/cpp_header.hpp"

namespace holm::harness {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string source(const std::string& path) { return HOLM_SOURCE "/" + path; }
std::string sample(const std::string& name) { return source("tests/plugin-sdk/samples/" + name); }

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// Builds plugins with no more than a user's build has.
class PluginBuilder {
 public:
  PluginBuilder() { std::filesystem::create_directory(folder_.path("deps")); }

  void add_dependency(const v1::Declarations& declarations) const {
    folder_.write("deps/" + declarations.package() + ".hpp", tools::cpp_header(declarations));
  }

  [[nodiscard]] Printed compile(const std::vector<std::string>& arguments) const {
    std::vector<std::string> command{HOLM_COMPILER,
                                     "-std=c++20",
                                     "-Wall",
                                     "-Wextra",
                                     "-Wpedantic",
                                     "-I" + source("plugin-sdk/include"),
                                     "-I" + source("proto"),
                                     "-I" + folder_.path()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_program(command);
  }

  [[nodiscard]] Printed check(const std::string& code) const {
    folder_.write("snippet.cpp", "#include <holm/holm.hpp>\n" + code);
    return compile({"-fsyntax-only", folder_.path("snippet.cpp")});
  }

  /// The build must be silent.
  void add_sample(v1::GameSpec& game, const std::string& package) const {
    const std::string libraries = HOLM_LIBRARIES;
    const Printed printed = compile({sample(package + ".cpp"), "-o", folder_.path(package),
                                     "-L" + libraries, "-Wl,-rpath," + libraries, "-lholm-sdk"});
    EXPECT_EQ(printed.text, "");
    v1::PluginSpec& plugin = *game.add_plugins();
    plugin.set_name(package);
    plugin.add_command(folder_.path(package));
  }

 private:
  TemporaryFolder folder_;
};

struct Misuse {
  const char* name;
  const char* code;
  const char* message;
};

constexpr const char* kTypes = R"(
  struct A { int x; };  HOLM_COMPONENT(A, x);
  struct E { int x; };  HOLM_EVENT(E, x);
  struct Plain { int x; };
  struct M { int x; };  HOLM_MESSAGE(M, x);
  struct R { int x; float f; };  HOLM_RESOURCE(R, x, f);
)";

constexpr Misuse kMisuses[] = {
    {"Pointer", "struct B { int* next; }; HOLM_COMPONENT(B, next);", "B::next is a pointer"},
    {"StdString", "struct B { std::string name; }; HOLM_COMPONENT(B, name);",
     "B::name cannot live in shared memory; use holm::String"},
    {"UndeclaredElement", "struct B { holm::List<Plain> all; }; HOLM_EVENT(B, all);",
     "B::all cannot live in shared memory"},
    {"MissingField", "struct B { float x, y; }; HOLM_COMPONENT(B, x);", "a field of B is missing"},
    {"MissingFieldInPadding", "struct B { char a, b; int c[2]; }; HOLM_COMPONENT(B, a, c);",
     "a field of B is missing"},
    {"MissingFieldOfBase", "struct V { int x, y; }; struct B : V {}; HOLM_COMPONENT(B, x);",
     "a field of B is missing"},
    {"ConstructorAndPadding", "struct B { B(); char a; int b; }; HOLM_COMPONENT(B, a, b);",
     "both constructors and padding"},
    {"RepeatedField", "struct B { float x, y; }; HOLM_COMPONENT(B, x, x);", "listed twice"},
    {"UndeclaredInQuery", R"(HOLM_PLUGIN(p) { p.system("s", [](holm::Query<Plain>) {}); })",
     "not a component; declare it with HOLM_COMPONENT"},
    {"EventAsComponent", "void f(holm::Commands& c) { c.spawn(E{1}); }",
     "an event is used as a component"},
    {"ComponentAsEvent", R"(HOLM_PLUGIN(p) { p.on<A>("s", [](const A&) {}); })", "not an event"},
    {"WriteThroughConst", "void f(holm::Query<const A> q) { q.each([](A& a) { a.x = 1; }); }",
     "could write to a const term"},
    {"WrongCallback", "void f(holm::Query<A> q) { q.each([](A&, int) {}); }",
     "one parameter for each term"},
    {"MutableParEach", "void f(holm::Query<A> q) { q.par_each([n = 0](A&) mutable { ++n; }); }",
     "cannot be mutable"},
    {"WritableParent", "void f(holm::Query<holm::Parent>) {}", "Commands::set_parent"},
    {"CommandsByValue", R"(HOLM_PLUGIN(p) { p.system("s", [](holm::Commands) {}); })",
     "by reference"},
    {"UnknownParameter", R"(HOLM_PLUGIN(p) { p.system("s", [](A&) {}); })",
     "a system's parameters are"},
    {"AnswerIsNoMessage", R"(HOLM_PLUGIN(p) { p.system("s", [] { return 1; }); })",
     "declare this type with HOLM_MESSAGE"},
    {"TwoArguments", R"(HOLM_PLUGIN(p) { p.system("s", [](M, M) {}); })", "takes one argument"},
    {"WritableArgument", R"(HOLM_PLUGIN(p) { p.system("s", [](M&) {}); })", "is read-only"},
    {"OtherSignature", R"(HOLM_PLUGIN(p) { p.manual<holm::Call<"s", M, M>>([](M) {}); })",
     "does not return the answer"},
    {"AskOfAMessage", "void f(holm::Ask<M>) {}", "Ask takes the name of a manual system"},
    {"AskWithoutArgument", R"(void f(holm::Ask<holm::Call<"s", M>> ask) { ask(); })",
     "needs an argument"},
    {"TransactionOfAMessage", "void f(holm::Commands& c) { c.transact(M{}); }", "made of calls"},
    {"ConditionOnAComponent", "auto c = holm::Is(&A::x, 1);", "not a resource"},
    {"ConditionOnAFloat", "auto c = holm::Is(&R::f, 1.0F);", "a bool, an integer or an enum"},
    {"ConditionOfAnotherType", "auto c = holm::IsNot(&R::x, 0.5);", "values of its field's type"},
    {"UndeclaredOptions", "HOLM_PLUGIN(p) { (void)p.options<A>(); }", "with HOLM_OPTIONS"},
    {"HookThatWrites", "HOLM_PLUGIN(p) { p.create([](holm::Query<A>) {}); }", "only reads"},
    {"SaveOfAnything", "HOLM_PLUGIN(p) { p.save([] { return Plain{}; }); }", "returns the state"},
    {"LoadWithoutState", "HOLM_PLUGIN(p) { p.load([](holm::Context&) {}); }", "is the state"},
    {"MigrationOfACopy", "HOLM_PLUGIN(p) { p.migrate([](const M&, A) {}); }", "(const Old&, New&)"},
    {"MigrationFromAComponent", "HOLM_PLUGIN(p) { p.migrate([](const A&, A&) {}); }",
     "HOLM_MESSAGE"},
    {"FormerNameOfNoField", R"(HOLM_FIELD_FORMERLY(A, y, "z");)", "has no such field"},
    {"LoopWithoutUpdate", "HOLM_PLUGIN(p) { p.loop<Plain>(); }", "called `update`"},
    {"BackendWithAQuery", "HOLM_PLUGIN(p) { p.backend([](holm::Query<A>) {}); }", "NextFrame&"},
    {"PostOfAComponent", "void f() { holm::post(A{}); }", "not an event"},
};

class SdkMisuse : public testing::TestWithParam<int> {};

TEST_P(SdkMisuse, IsExplainedByTheFirstError) {
  const Misuse& misuse = kMisuses[GetParam()];
  const Printed printed = PluginBuilder().check(std::string(kTypes) + misuse.code);
  ASSERT_NE(printed.exit_status, 0);
  const std::size_t error = printed.text.find("error: ");
  ASSERT_NE(error, std::string::npos);
  EXPECT_THAT(printed.text.substr(error, printed.text.find('\n', error) - error),
              AllOf(HasSubstr("holm: "), HasSubstr(misuse.message)))
      << printed.text;
}

INSTANTIATE_TEST_SUITE_P(, SdkMisuse, testing::Range(0, static_cast<int>(std::size(kMisuses))),
                         [](const auto& test) { return kMisuses[test.param].name; });

TEST(SdkHeaders, AcceptStructsAsLibrariesWriteThem) {
  std::string fields = "f0";
  for (int i = 1; i < 256; ++i) fields.append(", f").append(std::to_string(i));
  const Printed printed = PluginBuilder().check(R"(
    namespace maths {
    template <class T> struct Vec { Vec() = default; Vec(T a, T b) : x(a), y(b) {} T x, y; };
    using Vec2 = Vec<float>;
    }
    HOLM_STRUCT(maths::Vec2, x, y);
    struct Place : maths::Vec2 {};
    HOLM_COMPONENT(Place, x, y);
    struct alignas(16) Aligned { maths::Vec2 at; char name[3]; };
    HOLM_COMPONENT(Aligned, at, name);
    struct Wide { int )" + fields + "; }; HOLM_COMPONENT(Wide, " +
                                                fields + ");");
  EXPECT_EQ(printed.text, "");
}

TEST(SdkHeaders, IncludeNothingHeavy) {
  const Printed printed = PluginBuilder().compile({"-M", sample("motion.cpp")});
  EXPECT_THAT(
      printed.text,
      AllOf(HasSubstr("holm/world/query.hpp"), Not(ContainsRegex("grpc|protobuf|absl|boost")),
            Not(ContainsRegex("/(ostream|ranges|chrono|thread|memory|functional)[ \n]"))));
}

TEST(SdkHeaders, TwoTypesOfOneNameAreRefusedAtTheStart) {
  const PluginBuilder builder;
  v1::GameSpec game = default_game();
  builder.add_sample(game, "twins");
  const Ending ending = play(game, 1);
  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, HasSubstr("two C++ types are both called twins.Speed"));
}

TEST(SdkHeaders, EachVectorises) {
#ifdef __clang__
  const char* report = "-Rpass=loop-vectorize";
#else
  const char* report = "-fopt-info-vec-optimized";
#endif
  const Printed printed = PluginBuilder().compile(
      {"-O3", "-ffp-contract=off", report, "-c", sample("motion.cpp"), "-o", "/dev/null"});
  EXPECT_THAT(printed.text, ContainsRegex("columns.hpp[^\n]*(loop vectorized|vectorized loop)"));
}

TEST(SdkBindings, LetOneSampleUseTheOthersTypes) {
  const PluginBuilder builder;
  v1::GameSpec game = default_game();
  builder.add_sample(game, "motion");
  builder.add_dependency(declarations_of(game).at(0));
  builder.add_sample(game, "bounce");

  // Both balls start at a height of 1. One falls.
  const float positions[] = {0, 1, 0, 1};
  const float velocities[] = {0, -6, 3, 0};
  const layout::EntityId entities[] = {layout::make_entity(0, 1), layout::make_entity(1, 1)};
  *game.mutable_scene()->mutable_types() = declarations_of(game).at(0).types();
  v1::Snapshot::Table& table = *game.mutable_scene()->add_tables();
  table.set_entities(entities, sizeof(entities));
  table.add_types(0);
  table.add_columns(positions, sizeof(positions));
  table.add_types(1);
  table.add_columns(velocities, sizeof(velocities));

  const Ending ending = play(game, 20);
  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  const auto left = values<std::array<float, 2>>(ending.world(), "motion.Position");
  ASSERT_EQ(left.size(), 1);
  EXPECT_NEAR(left[0][0], 1, 1e-5);
}

TEST(SdkBindings, KeepTheLayoutAndDefaultsOfAnyLanguage) {
  const PluginBuilder builder;
  v1::GameSpec game = scenario("declarations");
  builder.add_dependency(declarations_of(game).at(0));
  for (const char* package : {"time", "new", "sea-chart"}) {
    v1::Declarations declarations;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(
        read_file(sample(std::string(package) + ".textproto")), &declarations));
    builder.add_dependency(declarations);
    game.mutable_types()->MergeFrom(declarations.types());
  }
  // The kernel compares the layouts, and the plugin prints the defaults.
  builder.add_sample(game, "importer");

  const Ending ending = play(game, 1);
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_THAT(lines(ending),
              ElementsAre("1 -9223372036854775808 -8 18446744073709551615 4000000000",
                          "exact floats 1, enums 1 1, grid 1 3 0, weight 9",
                          "Halt Terminus Seven 3 3 caf\xc3\xa9 \"?\"", "",
                          "clock 12, buoy 7 8 inf 3 1 1 text 3", "tag 1"));
}

TEST(SdkBindings, NameTheManualSystemsOfADependencyThatMayBeAbsent) {
  const PluginBuilder builder;
  v1::GameSpec game = default_game();
  builder.add_sample(game, "bank");
  builder.add_dependency(declarations_of(game).at(0));
  builder.add_sample(game, "tavern");

  Kernel kernel(game);
  kernel.wait_for_output("a letter says: last orders");
  kernel.wait_for_tick(5);
  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_THAT(lines(ending),
              testing::IsSupersetOf({"the guests have 16 coins", "the guests have 1 coins"}));
  EXPECT_THAT(lines(ending), testing::Contains("no ale: not enough coins"));
  EXPECT_THAT(values<std::uint32_t>(ending.world(), "bank.Purse"), ElementsAre(0, 1));
  EXPECT_THAT(values<std::uint32_t>(ending.world(), "tavern.Guest"), ElementsAre(2, 1));

  v1::GameSpec alone = default_game();
  const PluginBuilder without_bank;
  without_bank.add_sample(alone, "tavern");
  EXPECT_THAT(values<std::uint32_t>(play(alone, 5).world(), "tavern.Guest"), ElementsAre(5, 5));
}

TEST(SdkBindings, NameSystemsThatBorrowAMessageOrShareAName) {
  const PluginBuilder builder;
  v1::Declarations toll;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(
      R"(package: "toll"
         types { name: "toll.gate" role: ROLE_MESSAGE shape { kind: KIND_STRUCT } }
         systems { name: "gate" trigger: TRIGGER_MANUAL argument: "toll.gate" }
         systems { name: "what-time" trigger: TRIGGER_MANUAL answer: "clock.Now" }
         systems { name: "delete" trigger: TRIGGER_MANUAL })",
      &toll));
  builder.add_dependency(toll);
  const std::string code = R"(
    #include <deps/toll.hpp>
    static_assert(std::is_same_v<deps::toll::gate_, holm::Call<"toll.gate", deps::toll::gate>>);
    static_assert(deps::toll::delete_::kName == "toll.delete");
  )";
  EXPECT_EQ(builder.check(code).text, "");

  v1::Declarations clock;
  clock.set_package("clock");
  *clock.add_types() = toll.types(0);
  clock.mutable_types(0)->set_name("clock.Now");
  builder.add_dependency(clock);
  EXPECT_EQ(builder.check(code + "deps::clock::Now now = deps::toll::what_time::Answer();").text,
            "");
}

TEST(SdkManual, ItsPluginPlays) {
  v1::GameSpec game = default_game();
  add_plugin(game, "farm", "sdk_manual");
  const Ending ending = play(game, 120);
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_THAT(lines(ending), AllOf(testing::Contains("Ann harvests barley"),
                                   testing::Contains("farm.Plant has 1001 values")));
  EXPECT_EQ(resource<std::uint32_t>(ending.world(), "farm.Barn"), 1001);
}

}  // namespace
}  // namespace holm::harness
