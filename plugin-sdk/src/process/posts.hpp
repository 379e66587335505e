#pragma once

namespace holm::v1 {
class Done;
}

namespace holm::detail {

class Catalogue;
class Link;

/// Lets holm::Posts name types, and holm::post reach the kernel. Both must last as long as the
/// process.
void open_posts(Link& link, const Catalogue& catalogue);

/// While it lives, what the threads of a run post goes into the run's answer.
class RunPosts {
 public:
  explicit RunPosts(v1::Done& done);
  RunPosts(const RunPosts&) = delete;
  RunPosts& operator=(const RunPosts&) = delete;
  ~RunPosts();

 private:
  v1::Done* outer_;
};

/// Throws std::logic_error before open_posts().
const Catalogue& catalogue_of_process();

}  // namespace holm::detail
