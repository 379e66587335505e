#include "kernel/control/control.hpp"

#include <future>
#include <mutex>

#include "holm/v1/control.grpc.pb.h"

namespace holm::kernel {

class Control::Service final : public v1::Control::Service {
 public:
  explicit Service(Controlled& game) : game_(game) {}

  grpc::Status Status(grpc::ServerContext*, const v1::StatusRequest*,
                      v1::GameStatus* reply) override {
    return between_ticks(*reply, [&] { return game_.status(); });
  }

  grpc::Status Query(grpc::ServerContext*, const v1::QueryRequest* request,
                     v1::Snapshot* reply) override {
    return between_ticks(
        *reply, [&] { return game_.query({request->types().begin(), request->types().end()}); });
  }

  grpc::Status Restart(grpc::ServerContext*, const v1::RestartRequest* request,
                       v1::RestartReply* reply) override {
    return between_ticks(*reply->mutable_plugin(),
                         [&] { return game_.restart(request->plugin()); });
  }

  grpc::Status Stop(grpc::ServerContext*, const v1::StopRequest*, v1::StopReply*) override {
    const std::scoped_lock lock(mutex_);
    if (!closed_) game_.request_stop();
    return grpc::Status::OK;
  }

  void serve(bool then_close) {
    std::vector<Job> jobs;
    {
      const std::scoped_lock lock(mutex_);
      jobs.swap(jobs_);
      closed_ |= then_close;
    }
    for (Job& job : jobs) job(!then_close);
  }

 private:
  // Its argument says whether the game is still there to ask.
  using Job = std::packaged_task<absl::Status(bool)>;

  template <typename Reply, typename Answer>
  grpc::Status between_ticks(Reply& reply, const Answer& answer) {
    Job job([&](bool is_open) {
      if (!is_open) return absl::UnavailableError("the game has ended");
      absl::StatusOr<Reply> result = answer();
      if (!result.ok()) return result.status();
      reply = *std::move(result);
      return absl::OkStatus();
    });
    std::future<absl::Status> done = job.get_future();
    {
      const std::scoped_lock lock(mutex_);
      if (closed_) {
        job(false);
      } else {
        jobs_.push_back(std::move(job));
        game_.wake();
      }
    }
    const absl::Status status = done.get();
    return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
  }

  Controlled& game_;
  std::mutex mutex_;
  std::vector<Job> jobs_;
  bool closed_ = false;
};

Control::Control(Controlled& game) : service_(std::make_unique<Service>(game)) {}
Control::~Control() = default;

grpc::Service& Control::service() { return *service_; }
void Control::serve() { service_->serve(false); }
void Control::close() { service_->serve(true); }

}  // namespace holm::kernel
