// Every named struct and enum is defined once, in the module of the package that its name gives.
#include "tools/bindings/rust_crate.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <array>

#include "holm/v1/game.pb.h"
#include "tools/bindings/layouts.hpp"
#include "tools/bindings/rust_names.hpp"

namespace holm::tools {
namespace {

using absl::StrAppend;
using absl::StrCat;
using absl::Substitute;

std::string package_in(const std::string& name) { return name.substr(0, name.find('.')); }
std::string own_part(const std::string& name) { return name.substr(name.find('.') + 1); }

std::string number_type(const v1::Shape& shape) {
  const char* letter = shape.kind() <= v1::KIND_I64 ? "i" : "u";
  return StrCat(shape.kind() >= v1::KIND_F32 ? "f" : letter, 8 * shape.size());
}

std::string enumerator_value(const v1::Shape& integer, std::uint64_t bits) {
  const unsigned spare = 64 - (8 * integer.size());
  if (integer.kind() > v1::KIND_I64) return StrCat((bits << spare) >> spare);
  return StrCat(static_cast<std::int64_t>(bits << spare) >> spare);
}

template <class Members>
RustScope scope_of(const Members& members) {
  RustScope scope;
  for (const auto& member : members) scope.reserve(member.name());
  return scope;
}

class Crate {
 public:
  explicit Crate(const std::map<std::string, const v1::Declarations*>& packages) {
    for (const auto& [name, declarations] : packages) names_.reserve(name);
    // The declared types get their names before any nested one or any system can.
    for (const auto& [name, declarations] : packages) {
      module_of(name).is_present = true;
      if (declarations == nullptr) continue;
      for (const v1::Type& type : declarations->types()) {
        module_of(name).scope.reserve(own_part(type.name()));
        types_[type.name()] = &type;
      }
    }
    for (const auto& [name, type] : types_) name_type(type->shape(), name);
    for (const auto& [name, type] : types_) define(type->shape(), name, type);
    for (const auto& [name, declarations] : packages) {
      if (declarations == nullptr) continue;
      for (const v1::System& system : declarations->systems()) {
        if (system.trigger() == v1::TRIGGER_MANUAL) define_call(name, system);
      }
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text =
        "//! The types and manual systems of a package's dependencies. Holm generates this file.\n"
        "#![allow(warnings, text_direction_codepoint_in_literal, clippy::all)]\n";
    constexpr const char* kBranches = " { $($yes:tt)* } $(else { $($no:tt)* })?) => { ";
    std::string rules;
    for (const auto& [package, module] : modules_) {
      StrAppend(&text, "\npub mod ", module.name, " {\n", module.items, "}\n");
      if (module.is_present) StrAppend(&rules, "    (", module.name, kBranches, "$($yes)* };\n");
    }
    return StrCat(text,
                  "\n/// `with!(bank { ... } else { ... })` is one of the two, by whether the game "
                  "has that package.\n#[macro_export]\nmacro_rules! with {\n",
                  rules, "    ($absent:ident", kBranches, "$($($no)*)? };\n}\n");
  }

 private:
  struct Module {
    std::string name;
    RustScope scope;
    std::string items;
    bool is_present = false;  ///< Or else only other packages' fields name it.
  };

  Module& module_of(const std::string& name) {
    const auto [found, is_new] = modules_.try_emplace(package_in(name));
    if (is_new) found->second.name = names_.take(found->first);
    return found->second;
  }

  /// Whether it is new.
  bool name_type(const v1::Shape& shape, const std::string& name) {
    const auto [found, is_new] = identifiers_.try_emplace({name, layout_key(shape)});
    if (is_new) found->second = module_of(name).scope.take(own_part(name));
    return is_new;
  }

  std::string named_type(const v1::Shape& shape, const std::string& name) {
    if (package_in(name) == "holm") return "::holm::" + own_part(name);
    if (name_type(shape, name)) define(shape, name, nullptr);
    return StrCat("crate::", module_of(name).name, "::", identifiers_[{name, layout_key(shape)}]);
  }

  /// `place` names a struct or enum that has no name of its own.
  std::string rust_type(const v1::Shape& shape, const std::string& place) {
    switch (shape.kind()) {
      case v1::KIND_BOOL:
        return "::holm::Bool";
      case v1::KIND_ENTITY:
        return "::holm::Entity";
      case v1::KIND_STRING:
        return "::holm::Text";
      case v1::KIND_LIST:
        return StrCat("::holm::List<", rust_type(shape.element(), place), ">");
      case v1::KIND_ARRAY:
        return StrCat("[", rust_type(shape.element(), place), "; ", shape.count(), "]");
      case v1::KIND_ENUM:
      case v1::KIND_STRUCT:
        return named_type(shape,
                          shape.name().find('.') == std::string::npos ? place : shape.name());
      default:
        return "::core::primitive::" + number_type(shape);
    }
  }

  /// `type` is null for one that is only nested.
  void define(const v1::Shape& shape, const std::string& name, const v1::Type* type) {
    const std::string own = identifiers_[{name, layout_key(shape)}];
    const std::string item = shape.kind() == v1::KIND_ENUM ? define_enum(shape, name, own)
                                                           : define_struct(shape, name, own, type);
    module_of(name).items += item;
  }

  static std::string define_enum(const v1::Shape& shape, const std::string& name,
                                 const std::string& own) {
    std::string text = Substitute(
        "\n    #[::holm::enumeration]\n    #[holm(name = $0)]\n    #[repr($1)]\n    pub enum $2 "
        "{\n",
        rust_text(name), number_type(shape.element()), own);
    RustScope scope = scope_of(shape.enumerators());
    for (const v1::Enumerator& one : shape.enumerators()) {
      text += Substitute("        #[holm(name = $0)] $1 = $2,\n", rust_text(one.name()),
                         scope.take(one.name()), enumerator_value(shape.element(), one.value()));
    }
    return text + "    }\n";
  }

  std::string define_struct(const v1::Shape& shape, const std::string& name, const std::string& own,
                            const v1::Type* type) {
    RustScope scope = scope_of(shape.fields());
    std::string fields;
    std::uint32_t end = 0;
    // What the compiler would not leave by itself.
    const auto pad = [&](std::uint32_t next, std::uint32_t next_alignment) {
      if (next - end < next_alignment) return;
      fields += Substitute("        #[holm(padding)] pub $0: [::core::primitive::u8; $1],\n",
                           scope.take(StrCat("-padding-", end)), next - end);
    };
    for (const v1::Field& field : shape.fields()) {
      pad(field.offset(), alignment(field.shape()));
      fields += Substitute("        #[holm(name = $0)] pub $1: $2,\n", rust_text(field.name()),
                           scope.take(field.name()),
                           rust_type(field.shape(), StrCat(name, "_", field.name())));
      end = field.offset() + field.shape().size();
    }
    pad(shape.size(), alignment(shape));

    static constexpr std::array kRoles{"Field", "Component", "Resource",
                                       "Event", "Message",   "Options"};
    const v1::Values& defaults = type == nullptr ? shape.default_value() : type->default_value();
    std::string data = defaults.data();
    data.erase(data.find_last_not_of('\0') + 1);  // npos + 1 is 0.
    return Substitute(
        "\n    #[derive(::holm::$0, Clone, Copy, Debug, PartialEq)]\n    #[holm(name = $1)]\n"
        "    #[repr(C)]\n    pub struct $2$3\n\n"
        "    impl ::core::default::Default for $2 {\n        #[inline]\n"
        "        fn default() -> Self {\n            ::holm::detail::value_of($4, $5)\n"
        "        }\n    }\n",
        kRoles.at(type == nullptr ? v1::ROLE_UNSPECIFIED : type->role()), rust_text(name), own,
        fields.empty() ? ";" : StrCat(" {\n", fields, "    }"), rust_bytes(data),
        rust_bytes(defaults.heap()));
  }

  void define_call(const std::string& package, const v1::System& system) {
    const auto is_known = [&](const std::string& name) {
      return name.empty() || types_.contains(name);
    };
    if (!is_known(system.argument()) || !is_known(system.answer())) return;
    const auto message = [&](const std::string& name) {
      return name.empty() ? "()" : named_type(types_.at(name)->shape(), name);
    };
    Module& module = module_of(package);
    module.items += Substitute(
        "\n    pub enum $0 {}\n\n    impl ::holm::Call for $0 {\n"
        "        const NAME: &'static ::core::primitive::str = $1;\n"
        "        type Argument = $2;\n        type Answer = $3;\n    }\n",
        module.scope.take(system.name()), rust_text(StrCat(package, ".", system.name())),
        message(system.argument()), message(system.answer()));
  }

  std::map<std::string, const v1::Type*> types_;
  RustScope names_;                                                         ///< Of the modules.
  std::map<std::string, Module> modules_;                                   ///< By package.
  std::map<std::pair<std::string, std::string>, std::string> identifiers_;  ///< By name and layout.
};

}  // namespace

std::string rust_crate(const std::map<std::string, const v1::Declarations*>& packages) {
  return Crate(packages).text();
}

}  // namespace holm::tools
