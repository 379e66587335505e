// The code of docs/cpp.md, as one plugin.
#include <cstdio>
#include <holm/holm.hpp>
#include <span>

enum class Crop : std::uint8_t { wheat, barley };
HOLM_ENUM(Crop, wheat, barley);

struct Plant {
  Crop crop = Crop::wheat;
  float growth = 0;
};
HOLM_COMPONENT(Plant, crop, growth);
HOLM_ATTRIBUTE(Plant, "inspected");

struct Watered {};
HOLM_COMPONENT(Watered);

struct Farmer {
  holm::String name = "nobody";
  holm::List<Crop> harvests = {};
};
HOLM_COMPONENT(Farmer, name, harvests);

struct Barn {
  std::uint32_t sheaves = 0;
};
HOLM_RESOURCE(Barn, sheaves);

struct Ripe {
  holm::Entity plant;
};
HOLM_EVENT(Ripe, plant);

static void grow(holm::Context& ctx, holm::Query<Plant, holm::Optional<const Watered>> plants) {
  plants.par_each([&](holm::Entity entity, Plant& plant, const Watered* watered) {
    const float luck = ctx.rng().fork(entity).between(0.8F, 1.2F);
    plant.growth += luck * ctx.dt() * (watered != nullptr ? 2.0F : 1.0F);
  });
}

static void sow(holm::Commands& commands) {
  const holm::Entity ann = commands.spawn(Farmer{.name = "Ann"});
  const holm::Entity pot = commands.spawn(Plant{.crop = Crop::barley}, Watered{});
  commands.set_parent(pot, ann);

  commands.spawn_batch(500, Plant{});
  commands.spawn_batch(500, [](int index, Plant& plant) { plant.growth = index * 0.001F; });
}

static void record(const Ripe& ripe, holm::Query<const Plant, const holm::Parent> potted,
                   holm::Query<Farmer> farmers) {
  const auto found = potted.get(ripe.plant);
  if (!found) return;
  const auto [plant, parent] = *found;
  if (Farmer* farmer = farmers.get(parent.entity)) {
    std::vector<Crop> harvests = farmer->harvests.to_vector();
    harvests.push_back(plant.crop);
    farmer->harvests = harvests;
    std::printf("%s harvests %s\n", farmer->name.str().c_str(),
                plant.crop == Crop::barley ? "barley" : "wheat");
  }
}

HOLM_PLUGIN(plugin) {
  plugin.start(sow);
  plugin.system("grow", {.stage = "activities"}, grow);

  plugin.system("ripen", {.stage = "activities", .after = {"grow"}},
                [](holm::Query<const Plant> plants, holm::Writer<Ripe> ripe) {
                  plants.each([&](holm::Entity entity, const Plant& plant) {
                    if (plant.growth >= 1) ripe.send({entity});
                  });
                });
  plugin.on<Ripe>("record", record);
  plugin.on<Ripe>("reap", {.after = {"record"}},
                  [](const Ripe& ripe, holm::Resource<Barn> barn, holm::Commands& commands) {
                    ++barn->sheaves;
                    commands.despawn(ripe.plant);
                  });

  holm::SystemOptions options{.stage = "cleanup"};
  for (const holm::Type* type : plugin.components_with("inspected")) {
    options.queries.push_back(holm::Terms().read(type->name));
  }
  plugin.system("inspect", options,
                [](holm::Context& ctx, std::span<const holm::UntypedQuery> all) {
                  if (ctx.tick() % 600 != 0) return;
                  for (const holm::UntypedQuery& query : all) {
                    const std::string name(query.types()[0]->name);
                    std::printf("%s has %zu values\n", name.c_str(), query.count());
                  }
                });

  plugin.system("frost", {.queries = {holm::Terms().write("farm.Plant")}},
                [](holm::UntypedQuery plants) {
                  plants.each([](holm::Row row) {
                    const holm::Value growth = row[0]["growth"];
                    growth.set_number(growth.as_number() - 0.001);
                  });
                });

  plugin.system("mice",
                {.tick = holm::Every(60), .resources = {{"farm.Barn", holm::Access::kWrite}}},
                [](holm::UntypedResources resources) {
                  const holm::Value sheaves = resources[0]["sheaves"];
                  sheaves.set_integer(sheaves.as_integer() / 2);
                });
}
