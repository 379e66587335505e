#include "world/thread_pool.hpp"

#include <algorithm>
#include <thread>

#include "data/heap.hpp"
#include "process/crash.hpp"

namespace holm::detail {

ThreadPool::ThreadPool() : threads_(std::max(1U, std::thread::hardware_concurrency())) {
  for (std::size_t i = 1; i < threads_; ++i) std::thread([this] { serve(); }).detach();
}

void ThreadPool::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  Job job{&task, count};
  if (count > 1) {
    const std::lock_guard lock(mutex_);
    job_ = &job;
    ++jobs_posted_;
    job_posted_.notify_all();
  }
  work_on(job);

  // A thread that wakes too late finds no job, so a short job never waits for it.
  std::unique_lock lock(mutex_);
  job_ = nullptr;
  workers_idle_.wait(lock, [this] { return working_ == 0; });
  if (job.failure) std::rethrow_exception(job.failure);
}

void ThreadPool::serve() {
  install_signal_stack();
  use_local_heap(true);
  std::uint64_t seen = 0;
  std::unique_lock lock(mutex_);
  while (true) {
    job_posted_.wait(lock, [&] { return job_ != nullptr && jobs_posted_ != seen; });
    seen = jobs_posted_;
    Job& job = *job_;
    ++working_;
    lock.unlock();
    work_on(job);
    lock.lock();
    if (--working_ == 0) workers_idle_.notify_one();
  }
}

void ThreadPool::work_on(Job& job) {
  for (std::size_t index = job.next++; index < job.count; index = job.next++) {
    try {
      (*job.task)(index);
    } catch (...) {
      job.next = job.count;
      const std::lock_guard lock(mutex_);
      if (index < job.first_failed) {
        job.first_failed = index;
        job.failure = std::current_exception();
      }
    }
  }
}

}  // namespace holm::detail
