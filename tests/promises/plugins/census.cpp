// Counts the animals of `herd`, by whatever name the catalogue has for them.
#include <holm/holm.hpp>

struct Sum {
  std::uint64_t rows = 0;
};
HOLM_RESOURCE(Sum, rows);

HOLM_PLUGIN(plugin) {
  holm::SystemOptions options{.stage = "cleanup"};
  for (const char* name : {"herd.Cow", "herd.Cattle"}) {
    if (plugin.find_type(name) != nullptr) options.queries.push_back(holm::Terms().read(name));
  }
  plugin.system("count", options,
                [](std::span<const holm::UntypedQuery> all, holm::Resource<Sum> sum) {
                  for (const holm::UntypedQuery& query : all) sum->rows += query.count();
                });
}
