// The views of the content and of the entities, as one set. It lasts for a run.
#pragma once

#include <deps/content.hpp>
#include <holm/holm.hpp>
#include <map>

#include "types.hpp"

struct ViewDefinition {
  View view;
  /// Null for one from code. Only a record's buttons can have effects.
  const deps::content::ViewsRecord* record = nullptr;

  [[nodiscard]] std::vector<Widget> widgets() const;
};

class ViewRegistry {
 public:
  ViewRegistry(const deps::content::Views& records, holm::Query<const View> view_entities);

  /// Null, with an error message, if there is none.
  [[nodiscard]] const ViewDefinition* find(std::string_view id) const;
  /// By `order`, and then as they were written.
  [[nodiscard]] std::vector<const ViewDefinition*> contributions_to(std::string_view id) const;

 private:
  std::vector<ViewDefinition> all_;
  std::map<std::string_view, std::size_t> positions_;
};
