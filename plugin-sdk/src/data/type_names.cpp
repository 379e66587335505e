#include "data/type_names.hpp"

#include <absl/strings/str_replace.h>

#include <set>
#include <stdexcept>

#include "data/registry.hpp"

namespace holm::detail {
namespace {

void collect_named(const Shape& shape, std::set<const Shape*>& found) {
  if (!shape.name.empty() && !found.insert(&shape).second) return;
  for (const Field& field : shape.fields) collect_named(*field.shape, found);
  if (shape.element != nullptr) collect_named(*shape.element, found);
}

std::string full_name(std::string_view package, std::string_view spelling, bool keep_scope) {
  if (spelling.find('.') != std::string_view::npos) return std::string(spelling);
  if (spelling.starts_with("::")) spelling.remove_prefix(2);
  if (!keep_scope) spelling.remove_prefix(spelling.rfind(':') + 1);  // npos + 1 is 0.
  return std::string(package) + "." +
         absl::StrReplaceAll(std::string(spelling),
                             {{"::", "_"}, {"<", "_"}, {">", ""}, {" ", ""}});
}

}  // namespace

TypeNames::TypeNames(std::string_view package, const Shape* state) {
  std::set<const Shape*> types;
  std::set<const Shape*> all;
  for (const TypeEntry* type : registered_types()) {
    types.insert(type->shape);
    collect_named(*type->shape, all);
  }

  if (state != nullptr) collect_named(*state, all);

  std::multiset<std::string> short_names;
  for (const Shape* shape : all) short_names.insert(full_name(package, shape->name, false));

  std::set<std::string> taken;
  for (const Shape* shape : all) {
    const bool keep_scope =
        !types.contains(shape) && short_names.count(full_name(package, shape->name, false)) > 1;
    const std::string name = full_name(package, shape->name, keep_scope);
    if (!taken.insert(name).second) {
      throw std::logic_error("two C++ types are both called " + name +
                             "; rename one, or declare it once in a header, outside any unnamed "
                             "namespace");
    }
    names_[shape] = name;
  }
}

}  // namespace holm::detail
