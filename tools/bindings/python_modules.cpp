// A class carries its serialized description, from which the SDK takes the layout and the defaults.
// Its annotations serve editors and type checkers, and say which class a nested value has.
#include "tools/bindings/python_modules.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>

#include <set>
#include <string_view>

#include "holm/v1/game.pb.h"
#include "tools/bindings/layouts.hpp"

namespace holm::tools {
namespace {

using absl::StrAppend;
using absl::StrCat;
using absl::Substitute;

constexpr const char* kKeywords =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield";

constexpr const char* kPreamble = R"(from __future__ import annotations

import builtins as _py
import enum as _enum
import typing as _typing

import holm as _holm
from holm import declare as _declare
)";

/// Gives out names that Python takes as they are, each once.
class Scope {
 public:
  /// `taken` are words with spaces between them.
  explicit Scope(const char* taken = "") {
    taken_ = absl::StrSplit(StrCat(kKeywords, " ", taken), ' ');
  }

  std::string take(const std::string& wanted) {
    std::string name = absl::StrReplaceAll(wanted, {{"-", "_"}});
    // Python, its enums and this file all have their own uses for a leading underscore.
    if (name.empty() || name[0] == '_' || (name[0] >= '0' && name[0] <= '9')) name.insert(0, "x");
    while (!taken_.insert(name).second) name += '_';
    return name;
  }

 private:
  std::set<std::string> taken_;
};

std::string bytes_literal(const v1::Type& type) {
  return StrCat("b\"", absl::CEscape(type.SerializeAsString()), "\"");
}

struct Class {
  std::string module;
  std::string name;
};

/// What the modules so far have defined.
struct Classes {
  std::map<std::pair<std::string, std::string>, Class> by_layout;
  std::map<std::string, Class> of_types;
};

class Module {
 public:
  Module(std::string name, const v1::Declarations& declarations, Classes& classes)
      : name_(std::move(name)), package_(declarations.package()), classes_(classes) {
    // The game's types have the first claim on a name.
    for (const v1::Type& type : declarations.types()) {
      types_[type.name()] = &type;
      classes_.of_types[type.name()] = {name_, scope_.take(short_name(type.name()))};
    }
    for (const v1::Type& type : declarations.types()) class_of(type.shape(), type.name());
    for (const v1::System& system : declarations.systems()) {
      if (system.trigger() == v1::TRIGGER_MANUAL) define_call(system);
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text = StrCat(R"("""The types and manual systems of the package `)", package_,
                              R"(`. Holm generates this file.""")", "\n\n", kPreamble);
    for (const std::string& other : imports_) {
      text += Substitute("from deps import $0 as _deps_$0\n", other);
    }
    return text + definitions_;
  }

 private:
  static std::string short_name(const std::string& name) { return name.substr(name.find('.') + 1); }

  std::string spell(const Class& found) {
    if (found.module == name_) return found.name;
    imports_.insert(found.module);
    return StrCat("_deps_", found.module, ".", found.name);
  }

  /// `place` names a struct or enum that has no name of its own.
  std::string annotation(const v1::Shape& shape, const std::string& place) {
    switch (shape.kind()) {
      case v1::KIND_BOOL:
        return "_py.bool";
      case v1::KIND_STRING:
        return "_py.str";
      case v1::KIND_ENTITY:
        return "_holm.Entity";
      case v1::KIND_LIST:
        return StrCat("_py.list[", annotation(shape.element(), place), "]");
      case v1::KIND_ARRAY:
        return Substitute("_typing.Annotated[_py.list[$0], _holm.Length($1)]",
                          annotation(shape.element(), place), shape.count());
      case v1::KIND_ENUM:
      case v1::KIND_STRUCT:
        return class_of(shape, shape.name().find('.') == std::string::npos ? place : shape.name());
      case v1::KIND_F32:
      case v1::KIND_F64:
        return StrCat("_holm.f", 8 * shape.size());
      default:
        return StrCat(shape.kind() <= v1::KIND_I64 ? "_holm.i" : "_holm.u", 8 * shape.size());
    }
  }

  /// Defines the class, after those of its fields, unless some module has.
  std::string class_of(const v1::Shape& shape, const std::string& name) {
    if (name.starts_with("holm.")) return "_" + name;
    const std::pair key(name, layout_key(shape));
    if (classes_.by_layout.contains(key)) return spell(classes_.by_layout.at(key));

    const bool is_type =
        types_.contains(name) && layout_key(types_.at(name)->shape()) == key.second;
    v1::Type type;
    if (is_type) {
      type = *types_.at(name);
    } else {
      type.set_name(name);
      *type.mutable_shape() = shape;
      type.set_allocated_default_value(type.mutable_shape()->release_default_value());
    }
    std::string own = is_type ? classes_.of_types.at(name).name : scope_.take(short_name(name));
    classes_.by_layout[key] = {name_, own};
    const std::string definition =
        shape.kind() == v1::KIND_ENUM ? define_enum(type, own) : define_struct(type, own);
    StrAppend(&definitions_, "\n\n", definition);
    return own;
  }

  static std::string define_enum(const v1::Type& type, const std::string& own) {
    std::string text = Substitute("@_declare.imported_enum($0)\nclass $1(_enum.IntEnum):\n",
                                  bytes_literal(type), own);
    StrAppend(&text, R"(    """)", type.name(), R"(""")", "\n\n");
    Scope members("mro name value");
    const bool is_unsigned = type.shape().element().kind() == v1::KIND_U64;
    for (const v1::Enumerator& one : type.shape().enumerators()) {
      StrAppend(&text, "    ", members.take(one.name()), " = ",
                is_unsigned ? StrCat(static_cast<std::uint64_t>(one.value())) : StrCat(one.value()),
                "\n");
    }
    return text;
  }

  std::string define_struct(const v1::Type& type, const std::string& own) {
    std::string text = Substitute("@_declare.imported($0)\nclass $1:\n", bytes_literal(type), own);
    StrAppend(&text, R"(    """)", type.name(), R"(""")", "\n\n");
    Scope members;
    for (const v1::Field& field : type.shape().fields()) {
      const std::string hint = annotation(field.shape(), StrCat(type.name(), "_", field.name()));
      text += Substitute("    $0: $1 = _declare.DEFAULT\n", members.take(field.name()), hint);
    }
    return text;
  }

  void define_call(const v1::System& system) {
    const auto message = [this](const std::string& name) -> std::string {
      return classes_.of_types.contains(name) ? spell(classes_.of_types.at(name)) : "None";
    };
    definitions_ += Substitute("\n\n$0: _holm.Call[$1, $2] = _holm.Call(\"$3.$4\", $1, $2)\n",
                               scope_.take(system.name()), message(system.argument()),
                               message(system.answer()), package_, system.name());
  }

  std::string name_;
  std::string package_;
  Classes& classes_;
  Scope scope_;
  std::map<std::string, const v1::Type*> types_;
  std::set<std::string> imports_;
  std::string definitions_;
};

}  // namespace

std::map<std::string, std::string> python_modules(
    const std::vector<const v1::Declarations*>& packages) {
  std::map<std::string, std::string> files{{"__init__.py", ""}, {"py.typed", ""}};
  Scope modules;
  Classes classes;
  for (const v1::Declarations* declarations : packages) {
    const std::string name = modules.take(declarations->package());
    files[name + ".py"] = Module(name, *declarations, classes).text();
  }
  return files;
}

}  // namespace holm::tools
