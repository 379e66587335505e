// A game with the control service and the debugging aids that its spec asks for.
#pragma once

#include <string>

#include "kernel/control/control.hpp"
#include "kernel/game/game.hpp"

namespace holm::kernel {

class ControlledGame final : public Controlled {
 public:
  explicit ControlledGame(v1::GameSpec spec);
  ~ControlledGame() override { control_.close(); }

  Game& game() { return game_; }

  void answer(const v1::StatusRequest& request, const Reply<v1::GameStatus>& reply) override;
  void answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) override;
  void answer(const v1::RestartRequest& request, const Reply<v1::RestartReply>& reply) override;
  void answer(const v1::DescribeRequest& request, const Reply<v1::Description>& reply) override;
  void answer(const v1::PostRequest& request, const Reply<v1::PostReply>& reply) override;
  void answer(const v1::PaceRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::StepRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::SaveRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::SwapRequest& request, const Reply<v1::SwapReply>& reply) override;
  void answer(const v1::InviteRequest& request, const Reply<v1::Invitation>& reply) override;
  void answer(const v1::BrowseRequest& request, const Reply<v1::Page>& reply) override;
  void answer(const v1::LogRequest& request, const Reply<v1::LogReply>& reply) override;

  void request_stop() override { game_.host().request_stop(); }
  void wake() override { game_.host().server.wake(); }

 private:
  void instrument(Runner& runner);
  absl::StatusOr<PluginSlot*> slot_named(const std::string& plugin);

  Control control_{*this};
  Game game_;
};

}  // namespace holm::kernel
