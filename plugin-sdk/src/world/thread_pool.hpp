#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace holm::detail {

/// One thread for each core but the caller's. They last as long as the process, and so must this.
class ThreadPool {
 public:
  ThreadPool();
  ~ThreadPool() = delete;

  /// The caller's included.
  [[nodiscard]] std::size_t threads() const { return threads_; }

  /// Calls task(0) to task(count - 1), and takes part itself. If tasks throw, it throws what the
  /// lowest one did, which does not depend on timing: tasks start in order.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  struct Job {
    const std::function<void(std::size_t)>* task;
    std::size_t count;
    std::atomic<std::size_t> next = 0;
    std::size_t first_failed = SIZE_MAX;
    std::exception_ptr failure;
  };

  [[noreturn]] void serve();
  void work_on(Job& job);

  std::size_t threads_;
  std::mutex mutex_;
  std::condition_variable job_posted_;
  std::condition_variable workers_idle_;
  Job* job_ = nullptr;  ///< Null once no other thread may join.
  std::uint64_t jobs_posted_ = 0;
  std::size_t working_ = 0;
};

}  // namespace holm::detail
