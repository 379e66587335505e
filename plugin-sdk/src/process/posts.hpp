#pragma once

namespace holm::v1 {
class Done;
}

namespace holm::detail {

/// While it lives, what the threads of a run post goes into the run's Done.
class RunPosts {
 public:
  explicit RunPosts(v1::Done& done);
  RunPosts(const RunPosts&) = delete;
  RunPosts& operator=(const RunPosts&) = delete;
  ~RunPosts();

 private:
  v1::Done* outer_;
};

}  // namespace holm::detail
