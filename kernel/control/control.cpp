#include "kernel/control/control.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "holm/v1/control.grpc.pb.h"

namespace holm::kernel {

class Control::Service final : public v1::Control::Service {
 public:
  using Context = grpc::ServerContext;

  struct Job {
    std::function<void()> answer;
    bool is_urgent;
  };

  explicit Service(Controlled& game) : game_(game) {}

  grpc::Status Status(Context*, const v1::StatusRequest* request, v1::GameStatus* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Query(Context*, const v1::QueryRequest* request, v1::Snapshot* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Restart(Context*, const v1::RestartRequest* request,
                       v1::RestartReply* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Describe(Context*, const v1::DescribeRequest* request,
                        v1::Description* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Pace(Context*, const v1::PaceRequest* request, v1::TimeReply* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Step(Context*, const v1::StepRequest* request, v1::TimeReply* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Save(Context*, const v1::SaveRequest* request, v1::TimeReply* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Swap(Context*, const v1::SwapRequest* request, v1::SwapReply* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Invite(Context*, const v1::InviteRequest* request, v1::Invitation* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Browse(Context*, const v1::BrowseRequest* request, v1::Page* reply) override {
    return ask(*request, *reply);
  }
  grpc::Status Log(Context*, const v1::LogRequest* request, v1::LogReply* reply) override {
    return ask(*request, *reply);
  }

  grpc::Status Post(Context*, const v1::PostRequest* request, v1::PostReply* reply) override {
    constexpr std::size_t kMostWaiting = 1U << 30U;
    constexpr std::size_t kOverhead = 256;
    // Counts for as long as the game holds on to the request's Reply.
    const std::size_t size = request->ByteSizeLong() + kOverhead;
    const std::shared_ptr<void> share(nullptr,
                                      [this, size](void*) { waiting_post_bytes_ -= size; });
    if (waiting_post_bytes_.fetch_add(size) + size > kMostWaiting) {
      return {grpc::RESOURCE_EXHAUSTED, "1 GiB of posts are waiting for a frame"};
    }
    if (request->wait()) return ask(*request, *reply);
    enqueue(*request, Reply<v1::PostReply>([share](const absl::StatusOr<v1::PostReply>&) {}));
    return grpc::Status::OK;
  }

  grpc::Status Stop(Context*, const v1::StopRequest*, v1::StopReply*) override {
    const std::scoped_lock lock(mutex_);
    if (!closed_) game_.request_stop();
    return grpc::Status::OK;
  }

  std::vector<Job> take_jobs(bool then_close) {
    const std::scoped_lock lock(mutex_);
    closed_ |= then_close;
    return std::exchange(jobs_, {});
  }

  std::vector<Job> take_urgent_jobs() {
    const std::scoped_lock lock(mutex_);
    std::vector<Job> urgent;
    for (Job& job : std::exchange(jobs_, {}))
      (job.is_urgent ? urgent : jobs_).push_back(std::move(job));
    return urgent;
  }

 private:
  template <typename Request, typename Message>
  void enqueue(const Request& request, Reply<Message> reply) {
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    jobs_.push_back({[this, request, reply = std::move(reply)] { game_.answer(request, reply); },
                     std::is_same_v<Request, v1::StatusRequest> ||
                         std::is_same_v<Request, v1::LogRequest> ||
                         std::is_same_v<Request, v1::InviteRequest>});
    game_.wake();
  }

  template <typename Request, typename Message>
  grpc::Status ask(const Request& request, Message& message) {
    using Result = absl::StatusOr<Message>;
    auto promise = std::make_shared<std::promise<Result>>();
    std::future<Result> future = promise->get_future();
    enqueue(request, Reply<Message>([promise = std::move(promise)](Result result) {
              promise->set_value(std::move(result));
            }));
    try {
      Result result = future.get();
      if (!result.ok()) {
        return {static_cast<grpc::StatusCode>(result.status().code()),
                std::string(result.status().message())};
      }
      message = *std::move(result);
      return grpc::Status::OK;
    } catch (const std::future_error&) {
      return {grpc::UNAVAILABLE, "the game has ended"};
    }
  }

  Controlled& game_;
  std::atomic<std::size_t> waiting_post_bytes_ = 0;
  std::mutex mutex_;
  std::vector<Job> jobs_;
  bool closed_ = false;
};

Control::Control(Controlled& game) : service_(std::make_unique<Service>(game)) {}
Control::~Control() = default;

grpc::Service& Control::service() { return *service_; }

bool Control::serve() {
  const std::vector<Service::Job> jobs = service_->take_jobs(false);
  for (const auto& job : jobs) job.answer();
  return !jobs.empty();
}

void Control::serve_urgent() {
  for (const auto& job : service_->take_urgent_jobs()) job.answer();
}

void Control::close() { service_->take_jobs(true); }

}  // namespace holm::kernel
