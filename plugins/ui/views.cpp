#include "views.hpp"

#include <algorithm>
#include <holm/suggestion.hpp>

#include "report_once.hpp"

namespace {

template <class Enum>
Enum enumerator(std::string_view name, std::initializer_list<std::string_view> names) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

View view_from(const deps::content::ViewsRecord& from) {
  const auto anchor =
      enumerator<Anchor>(from.anchor, {"inside", "top_left", "top", "top_right", "left", "center",
                                       "right", "bottom_left", "bottom", "bottom_right"});
  return {
      from.id,    from.into.id, static_cast<std::int32_t>(from.order), from.condition,  from.key,
      anchor,     from.row,     static_cast<float>(from.width),        from.background, from.menu,
      from.pauses};
}

}  // namespace

std::vector<Widget> ViewDefinition::widgets() const {
  if (record == nullptr) return view.widgets.to_vector();
  std::vector<Widget> all;
  for (const auto& from : record->widgets) {
    all.push_back({enumerator<WidgetKind>(
                       from.kind, {"text", "bar", "list", "button", "image", "panel", "actions"}),
                   from.text, from.value, from.max, from.heading, from.color,
                   static_cast<float>(from.size), from.bold,
                   enumerator<Align>(from.align, {"left", "center", "right"}),
                   static_cast<float>(from.width), static_cast<float>(from.height), from.image,
                   from.view.id, from.group, from.action.id, from.closes, from.condition});
  }
  return all;
}

ViewRegistry::ViewRegistry(const deps::content::Views& records,
                           holm::Query<const View> view_entities) {
  const auto put = [&](const ViewDefinition& definition) {
    const auto [position, is_new] = positions_.try_emplace(definition.view.id.view(), all_.size());
    (is_new ? all_.emplace_back() : all_[position->second]) = definition;
  };
  for (const auto& record : records.records) put({view_from(record), &record});
  view_entities.each([&](const View& view) { put({view}); });
}

const ViewDefinition* ViewRegistry::find(std::string_view id) const {
  if (const auto found = positions_.find(id); found != positions_.end())
    return &all_[found->second];
  std::vector<std::string> known;
  known.reserve(all_.size());
  for (const ViewDefinition& each : all_) known.push_back(each.view.id.str());
  report_once("no view \"" + std::string(id) + '"' + holm::suggestion(id, known));
  return nullptr;
}

std::vector<const ViewDefinition*> ViewRegistry::contributions_to(std::string_view id) const {
  std::vector<const ViewDefinition*> found;
  for (const ViewDefinition& each : all_) {
    if (each.view.into == id) found.push_back(&each);
  }
  std::ranges::stable_sort(found, {}, [](const ViewDefinition* each) { return each->view.order; });
  return found;
}
