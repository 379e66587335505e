// The control service. gRPC's threads take the requests, and the thread that runs the game answers
// them between frames.
#pragma once

#include <functional>
#include <memory>

#include "holm/v1/control.pb.h"
#include "kernel/transport/reply.hpp"

namespace grpc {
class Service;
}

namespace holm::kernel {

/// What the service asks of a game. control.proto describes the requests.
class Controlled {
 public:
  virtual ~Controlled() = default;

  virtual void answer(const v1::StatusRequest& request, const Reply<v1::GameStatus>& reply) = 0;
  virtual void answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) = 0;
  virtual void answer(const v1::RestartRequest& request, const Reply<v1::RestartReply>& reply) = 0;
  virtual void answer(const v1::DescribeRequest& request, const Reply<v1::Description>& reply) = 0;
  virtual void answer(const v1::PostRequest& request, const Reply<v1::PostReply>& reply) = 0;
  virtual void answer(const v1::PaceRequest& request, const Reply<v1::TimeReply>& reply) = 0;
  virtual void answer(const v1::StepRequest& request, const Reply<v1::TimeReply>& reply) = 0;
  virtual void answer(const v1::SaveRequest& request, const Reply<v1::TimeReply>& reply) = 0;
  virtual void answer(const v1::SwapRequest& request, const Reply<v1::SwapReply>& reply) = 0;
  virtual void answer(const v1::InviteRequest& request, const Reply<v1::Invitation>& reply) = 0;
  virtual void answer(const v1::BrowseRequest& request, const Reply<v1::Page>& reply) = 0;
  virtual void answer(const v1::LogRequest& request, const Reply<v1::LogReply>& reply) = 0;

  /// Only these two are called from other threads.
  virtual void request_stop() = 0;
  virtual void wake() = 0;
};

class Control {
 public:
  explicit Control(Controlled& game);
  ~Control();

  grpc::Service& service();

  /// Hands the requests that wait to the game, and says whether there were any.
  bool serve();
  /// Only those that need no committed world: Status, Log and Invite.
  void serve_urgent();
  /// Turns away those that wait, and all later ones.
  void close();

 private:
  class Service;

  std::unique_ptr<Service> service_;
};

}  // namespace holm::kernel
