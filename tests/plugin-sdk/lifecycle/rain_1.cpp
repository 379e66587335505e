// The first step of docs/lifecycle.md: one loop, with all its state in the process.
#include <cstdio>
#include <holm/holm.hpp>
#include <vector>

struct Saved {
  holm::List<float> heights;
  int litres = 0;
};
HOLM_STRUCT(Saved, heights, litres);

class Rain {
 public:
  void init() { heights_ = {3, 5}; }

  void update(holm::Context& ctx) {
    for (float& height : heights_) height -= 4 * ctx.dt();
    const auto landed = std::erase_if(heights_, [](float height) { return height < 0; });
    for (std::size_t i = 0; i < landed; ++i) std::printf("%d litres\n", ++litres_);
    if (ctx.tick() % 30 == 29) heights_.push_back(9);
  }

  [[nodiscard]] Saved save() const { return {heights_, litres_}; }
  void load(const Saved& saved) {
    heights_ = saved.heights.to_vector();
    litres_ = saved.litres;
  }

 private:
  std::vector<float> heights_;
  int litres_ = 0;
};

HOLM_PLUGIN(plugin) { plugin.loop<Rain>(); }
