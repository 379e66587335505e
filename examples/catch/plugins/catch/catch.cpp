// A ball falls through a field from -1 to 1 each way, and a paddle at the bottom catches it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deps/input.hpp>
#include <holm/holm.hpp>

using deps::input::Input;

struct Ball {
  float x = 0, y = 1;
  float drift = 0;
};
HOLM_COMPONENT(Ball, x, y, drift);

struct Paddle {
  float x = 0;
};
HOLM_COMPONENT(Paddle, x);

struct Score {
  std::uint32_t caught = 0;
  std::uint32_t missed = 0;
};
HOLM_RESOURCE(Score, caught, missed);

constexpr float kFall = 1.5F;
constexpr float kPaddleSpeed = 2;
constexpr float kReach = 0.2F;

static Ball toss(holm::Context& ctx) {
  return {.x = ctx.rng().between(-1, 1), .drift = ctx.rng().between(-1, 1)};
}

static void steer(holm::Context& ctx, holm::Query<const Input> players,
                  holm::Query<Paddle> paddles) {
  float push = 0;
  players.each([&](const Input& input) { push += input.actions["move_x"].value; });
  paddles.each([&](Paddle& paddle) {
    paddle.x = std::clamp(paddle.x + (push * kPaddleSpeed * ctx.dt()), -1.0F, 1.0F);
  });
}

static void fall(holm::Context& ctx, holm::Query<Ball> balls, holm::Query<const Paddle> paddles,
                 holm::Resource<Score> score) {
  balls.each([&](Ball& ball) {
    ball.x = std::clamp(ball.x + (ball.drift * ctx.dt()), -1.0F, 1.0F);
    if (std::abs(ball.x) == 1) ball.drift = -ball.drift;
    ball.y -= kFall * ctx.dt();
    if (ball.y > -1) return;
    bool caught = false;
    paddles.each([&](const Paddle& paddle) { caught |= std::abs(paddle.x - ball.x) < kReach; });
    ++(caught ? score->caught : score->missed);
    ball = toss(ctx);
  });
}

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Context& ctx, holm::Commands& commands) {
    commands.spawn(toss(ctx));
    commands.spawn(Paddle{});
  });
  plugin.system("steer", {.stage = "movement"}, steer);
  plugin.system("fall", {.stage = "movement"}, fall);
}
