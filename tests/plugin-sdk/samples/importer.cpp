// Uses generated headers, and prints what comes back from the world.
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <deps/new.hpp>
#include <deps/sea-chart.hpp>
#include <deps/test.hpp>
#include <holm/holm.hpp>

using deps::sea_chart::Buoy;
using deps::test::Everything;

// Another package's struct can be a field of this one's.
struct Voyage {
  deps::test::Stop from;
  deps::time::Clock leaves;
};
HOLM_COMPONENT(Voyage, from, leaves);

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) {
    commands.spawn(Everything{}, Buoy{}, Voyage{}, deps::new_::delete_{});
  });
  plugin.system("print", [](holm::Query<const Everything, const Buoy, const Voyage> query,
                            holm::Query<holm::With<deps::new_::delete_>> tagged) {
    query.each([](const Everything& all, const Buoy& buoy, const Voyage& voyage) {
      std::printf("%d %" PRId64 " %d %" PRIu64 " %u\n", all.flag, all.i64, all.i8, all.u64, all.u32);
      std::printf("exact floats %d, enums %d %d, grid %d %d %d, weight %g\n",
                  all.f32 == 0.1F && all.f64 == -1e300, all.door == deps::test::Door_State::broken,
                  all.lamp == deps::test::Lamp_State::blinding, all.grid[0][0], all.grid[1][0],
                  all.grid[1][1], all.weight.kilograms);
      std::printf("%s %s %s %zu %g %s\n", all.ends[0].name.str().c_str(),
                  all.ends[1].name.str().c_str(), all.route[0].name.str().c_str(), all.rows.size(),
                  all.rows[2][0], all.text.str().c_str());
      std::printf("clock %u, buoy %d %d %g %u %d %d text %zu\n", voyage.leaves.hour, buoy.class__,
                  buoy.class_, buoy.errno_, buoy.lit.hour,
                  buoy.mode == deps::sea_chart::Buoy_mode::auto_, buoy.Buoy.up, buoy.text.size());
    });
    std::printf("tag %zu\n", tagged.count());
  });
}
