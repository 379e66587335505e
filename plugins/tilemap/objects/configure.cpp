#include "objects/configure.hpp"

#include <algorithm>
#include <holm/suggestion.hpp>

#include "libs/text/wording.hpp"
#include "objects/placed_object.hpp"
#include "report.hpp"

namespace {

class ObjectConfigurer {
 public:
  /// The row has a term for each of the types, in their order.
  ObjectConfigurer(const PlacedObject& placed, holm::Row row, bool is_prefab,
                   const FindObject& find_object)
      : placed_(placed),
        types_(placed.context.types),
        row_(row),
        is_prefab_(is_prefab),
        find_object_(find_object) {}

  void run(holm::Commands& commands) {
    const tiled::Object& object = placed_.object;
    place();
    if (is_prefab_) fit_prefab();
    show(commands);
    if (!is_prefab_ && placed_.has_tile_shapes() && types_.collider() != nullptr)
      component(*types_.collider());
    attempt(object.place, "class", object.kind, [&] { apply_class(); });
    for (const tiled::Property& property : object.properties) {
      attempt(property.place, "property", property.name, [&] { apply(property); });
    }

    if (sprite_) commands.add(row_.entity(), *sprite_);
    for (const auto& [name, value] : added_) commands.add(row_.entity(), value);
    for (const holm::Values& collider : further_colliders_) {
      commands.add(commands.spawn(Transform{}, holm::Parent{row_.entity()}), collider);
    }
  }

 private:
  template <class Step>
  void attempt(const std::string& place, const char* what, const std::string& name, Step step) try {
    step();
  } catch (const std::logic_error& error) {
    report(place + ": the " + what + " " + holm::text::quote(name) + ": " + error.what());
  }

  [[nodiscard]] holm::Value existing(std::string_view name) const {
    return row_[std::ranges::find(types_.all(), name, &holm::Type::name) - types_.all().begin()];
  }

  /// It is added if the entity lacks it.
  holm::Value component(const holm::Type& type) {
    if (const holm::Value own = existing(type.name)) return own;
    if (sprite_ && type.name == "renderer.Sprite") {
      return {*type.shape, reinterpret_cast<std::byte*>(&*sprite_), true};
    }
    const auto [added, is_new] = added_.try_emplace(type.name, type);
    if (is_new && &type == types_.collider()) shape_colliders(added->second[0]);
    return added->second[0];
  }

  void shape_colliders(const holm::Value& first) {
    for (bool is_first = true; const auto& [outline, settings] : placed_.pieces()) {
      const holm::Value collider = std::exchange(is_first, false)
                                       ? first
                                       : further_colliders_.emplace_back(*types_.collider())[0];
      shape_collider(collider, outline, placed_.context.settings.depth);
      apply_settings(collider, settings);
    }
  }

  holm::Value component(std::string_view name) { return component(*types_.find(name)); }

  /// A prefab keeps its scale, and its Z.
  void place() {
    const Transform wanted = placed_.transform();
    const holm::Value own = component("transform.Transform");
    for (const int axis : {0, 1}) own["position"].at(axis).set_number(wanted.position[axis]);
    if (wanted.rotation[2] != 0) own["rotation"].at(2).set_number(wanted.rotation[2]);
    if (!placed_.object.name.empty())
      component("transform.Name")["text"].set_text(placed_.object.name);
  }

  void show(holm::Commands& commands) {
    const tiled::Object& object = placed_.object;
    if (object.shape == tiled::Object::Shape::kText) {
      const holm::Value text = component("renderer.Text");
      text["text"].set_text(object.text);
      for (const int i : {0, 1, 2, 3})
        text["color"].at(i).set_number(object.text_color[i] * placed_.layer.color[i]);
      text["size"].set_number(object.text_size / placed_.context.settings.pixels_per_unit);
      text["layer"].set_integer(placed_.context.draw_layer(placed_.layer));
      text["bold"].set_bool(object.is_bold);
      text["billboard"].set_bool(false);
    } else if (object.tile == 0) {
      return;  // A marker in a hidden layer says where something is, and not that it cannot be
               // seen.
    } else if (!existing("renderer.Sprite") && !existing("renderer.Mesh")) {
      sprite_ = placed_.sprite();
      const AnimatedTile animation = placed_.animation();
      if (!animation.frames.empty()) commands.add(row_.entity(), animation);
    }
    placed_.context.add_layer_effects(row_.entity(), placed_.layer, commands);
    if (!object.is_visible) component("renderer.Hidden");
  }

  void fit_prefab() {
    if (const holm::Value sprite = existing("renderer.Sprite");
        sprite && sprite["layer"].as_integer() == 0) {
      sprite["layer"].set_integer(placed_.context.draw_layer(placed_.layer));
      if (placed_.layer.is_top_down) sprite["sort_by_y"].set_bool(true);
    }
    if (types_.collider() == nullptr || placed_.object.tile != 0) return;
    const holm::Value collider = existing("physics.Collider");
    const auto pieces = placed_.pieces();
    if (collider && collider["trigger"].as_bool() && pieces.size() == 1) {
      shape_collider(collider, pieces[0].first, placed_.context.settings.depth);
    }
  }

  /// A class that means nothing here is for the game's code, unless it looks like a slip.
  void apply_class() {
    const std::string& kind = placed_.object.kind;
    if (is_prefab_ || kind.empty()) return;
    class_type_ = types_.find(kind);
    if (class_type_ != nullptr) {
      component(*class_type_);
    } else if (const std::string hint = types_.suggestion(kind, /*among_own=*/true);
               !hint.empty()) {
      throw std::invalid_argument("there is no such prefab or component" + hint);
    }
  }

  void apply(const tiled::Property& property) {
    const std::string first = property.name.substr(0, property.name.find('.'));
    auto [type, path] = class_type_ != nullptr && class_type_->shape->field(first) != nullptr
                            ? std::pair(class_type_, property.name)
                        : first == "one_way" ? std::pair(types_.collider(), first)
                                             : types_.split(property.name);
    if (type == nullptr) return check_unknown(property.name, first);
    if (path.empty() && property.value == "false") return;
    const std::string text = path.empty() && property.value == "true" ? "" : property.value;
    set_field(component(*type), path, text, find_object_);
    if (type != types_.collider()) return;
    for (holm::Values& collider : further_colliders_) set_field(collider[0], path, text);
  }

  /// Likewise for a property. A name with a dot is taken for a field, unless it is a class's
  /// member.
  void check_unknown(const std::string& name, const std::string& first) const {
    if (first != name && tiled::find(placed_.object.properties, first) == nullptr) {
      throw std::invalid_argument("the game has no component " + holm::text::quote(first) +
                                  types_.suggestion(first, /*among_own=*/false));
    }
    if (class_type_ == nullptr) return;
    if (const std::string hint = holm::suggestion(name, field_names(*class_type_->shape));
        !hint.empty()) {
      throw std::invalid_argument(std::string(class_type_->name) + " has no such field" + hint);
    }
  }

  const PlacedObject& placed_;
  const ComponentTypes& types_;
  holm::Row row_;
  bool is_prefab_;
  const FindObject& find_object_;
  const holm::Type* class_type_ = nullptr;
  std::optional<Sprite> sprite_;
  std::map<std::string_view, holm::Values> added_;
  std::vector<holm::Values> further_colliders_;  ///< For the children of one that is not convex.
};

void configure_objects(const MapContext& context, const LoadedMap& loaded,
                       std::span<const std::uint32_t> ids, const holm::Plugin& plugin,
                       const holm::UntypedQuery& objects, holm::Commands& commands) {
  const FindObject find_object = [all = loaded.objects.view()](std::uint32_t id) {
    const auto found = std::ranges::lower_bound(all, id, {}, &SpawnedObject::id);
    return found != all.end() && found->id == id ? std::optional(found->entity) : std::nullopt;
  };
  for (const tiled::Layer& layer : context.map.layers) {
    for (const tiled::Object& object : layer.objects) {
      if (!std::ranges::binary_search(ids, object.id)) continue;
      const std::optional<holm::Row> row =
          objects.get(find_object(object.id).value_or(holm::Entity()));
      if (!row) continue;
      const PlacedObject placed(context, layer, object);
      ObjectConfigurer(placed, *row, plugin.has_scene(object.kind), find_object).run(commands);
    }
  }
}

}  // namespace

void declare_configure(holm::Plugin& plugin, const ComponentTypes& types, MapFiles& files) {
  holm::Terms terms;
  for (const holm::Type* type : types.all()) {
    terms.add({.type = std::string(type->name), .access = holm::Access::kWrite, .optional = true});
  }
  terms.with("tilemap.MapObject");
  plugin.manual<Configure>(
      {.queries = {terms}},
      [&](const NewObjects& wanted, holm::Query<const Tilemap, const LoadedMap> maps,
          holm::UntypedQuery objects, holm::Commands& commands) {
        const auto found = maps.get(wanted.map);
        if (!found) return;
        const auto [settings, loaded] = *found;
        if (const tiled::Map* map = files.get(loaded.file.str())) {
          configure_objects({wanted.map, settings, *map, types}, loaded, wanted.ids.view(), plugin,
                            objects, commands);
        }
      });
}
