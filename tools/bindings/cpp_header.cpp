// Every named struct and enum is defined under a guard of its own, in the namespace of the package
// that its name gives. A header includes the headers of those packages first, so theirs is the
// definition that counts, but it also compiles without them.
#include "tools/bindings/cpp_header.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "holm/layout/handle.hpp"
#include "holm/v1/game.pb.h"
#include "tools/bindings/cpp_literals.hpp"
#include "tools/bindings/cpp_names.hpp"
#include "tools/bindings/layouts.hpp"

namespace holm::tools {
namespace {

using absl::StrAppend;
using absl::StrCat;
using absl::Substitute;

/// A value within a default.
struct Bytes {
  std::string_view data;
  std::string_view heap;

  /// Zero past the end, as a default that is left out is.
  template <class T>
  [[nodiscard]] T read(std::size_t size = sizeof(T)) const {
    T value{};
    if (data.size() >= size) std::memcpy(static_cast<void*>(&value), data.data(), size);
    return value;
  }
  [[nodiscard]] Bytes at(std::size_t offset) const {
    return {data.substr(std::min(offset, data.size())), heap};
  }
  [[nodiscard]] Bytes target() const {
    const auto handle = read<layout::Handle>();
    return {Bytes{heap, heap}.at(layout::offset_of(handle)).data.substr(0, handle.size), heap};
  }
};

bool is_signed(const v1::Shape& integer) { return integer.kind() <= v1::KIND_I64; }

std::string integer_literal(const v1::Shape& integer, std::uint64_t bits) {
  const unsigned spare = 64 - (8 * integer.size());
  return is_signed(integer) ? signed_literal(static_cast<std::int64_t>(bits << spare) >> spare)
                            : unsigned_literal((bits << spare) >> spare);
}

/// What the compiler would not leave by itself between `end` and `next`. Unnamed bit-fields are not
/// members, so `Position{1, 2}` and structured bindings work as if they were not there.
std::string padding(std::uint32_t end, std::uint32_t next, std::uint32_t next_alignment) {
  if (next - end < next_alignment) return "";
  return StrCat("  unsigned char ",
                absl::StrJoin(std::vector<std::string>(next - end, ": 8"), ", "), ";\n");
}

template <class Members>
std::vector<std::string> member_names(const Members& members) {
  CppScope scope;
  for (const auto& member : members) scope.reserve(member.name());
  std::vector<std::string> names;
  for (const auto& member : members) names.push_back(scope.take(member.name()));
  return names;
}

std::string guard(const std::string& space, const std::string& own) {
  return StrCat("HOLM_DEPS_", space.size(), space, "_", own);
}

class Header {
 public:
  explicit Header(const v1::Declarations& declarations) : package_(declarations.package()) {
    for (const v1::Type& type : declarations.types()) {
      types_[type.name()] = &type;
      scopes_[package_].reserve(type.name().substr(type.name().find('.') + 1));
    }
    for (const auto& [name, type] : types_) named_type(type->shape(), name);
    for (const v1::System& system : declarations.systems()) {
      if (system.trigger() == v1::TRIGGER_MANUAL) define_call(system);
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text =
        StrCat("// The types and manual systems of the package `", package_,
               "`. Holm generates this file.\n#pragma once\n\n"
               "#include <holm/world/call.hpp>\n#include <holm/declare.hpp>\n"
               "#include <holm/data/builtin.hpp>\n#include <holm/world/transaction.hpp>\n");
    for (const auto& [package, scope] : scopes_) {
      if (package == package_) continue;
      text +=
          Substitute("#if __has_include(<deps/$0.hpp>)\n#include <deps/$0.hpp>\n#endif\n", package);
    }
    return StrCat(text, "\nnamespace deps::", cpp_identifier(package_), " {}\n", definitions_);
  }

 private:
  /// `place` names a struct or enum that has no name of its own. One that merely shares its name
  /// with a component, resource or event gives way.
  [[nodiscard]] std::string name_of(const v1::Shape& shape, const std::string& place) const {
    std::string name = shape.name().find('.') == std::string::npos ? place : shape.name();
    while (types_.contains(name) && layout_key(types_.at(name)->shape()) != layout_key(shape)) {
      name += '_';
    }
    return name;
  }

  std::string cpp_type(const v1::Shape& shape, const std::string& place) {
    switch (shape.kind()) {
      case v1::KIND_BOOL:
        return "bool";
      case v1::KIND_F32:
        return "float";
      case v1::KIND_F64:
        return "double";
      case v1::KIND_ENTITY:
        return "::holm::Entity";
      case v1::KIND_STRING:
        return "::holm::String";
      case v1::KIND_LIST:
        return StrCat("::holm::List<", cpp_type(shape.element(), place), ">");
      case v1::KIND_ARRAY:
        return StrCat("::std::array<", cpp_type(shape.element(), place), ", ", shape.count(), ">");
      case v1::KIND_ENUM:
      case v1::KIND_STRUCT:
        return named_type(shape, name_of(shape, place));
      default:
        return StrCat(is_signed(shape) ? "::std::int" : "::std::uint", 8 * shape.size(), "_t");
    }
  }

  /// Defines the type, after those of its fields, unless that is done.
  std::string named_type(const v1::Shape& shape, const std::string& name) {
    if (name.starts_with("holm.")) return "::holm::" + name.substr(name.find('.') + 1);
    const std::string layout = layout_key(shape);
    if (const auto found = defined_.find({name, layout}); found != defined_.end())
      return found->second;

    const v1::Type* type = types_.contains(name) ? types_.at(name) : nullptr;
    const std::string package = name.substr(0, name.find('.'));
    const std::string space = cpp_identifier(package);
    const std::string own = scopes_[package].take(name.substr(package.size() + 1));
    std::string qualified = StrCat("::deps::", space, "::", own);
    defined_[{name, layout}] = qualified;

    const std::string body = shape.kind() == v1::KIND_ENUM ? define_enum(shape, name, own)
                                                           : define_struct(shape, name, own, type);
    definitions_ += Substitute(
        "\n#ifndef $0\n#define $0\nnamespace deps::$1 "
        "{\n$2}\n#endif\n"
        "static_assert(sizeof($3) == $4);\n",
        guard(space, own), space, body, qualified, std::max(shape.size(), 1U));
    const std::vector<std::string> members = member_names(shape.fields());
    for (int i = 0; i < shape.fields_size(); ++i) {
      definitions_ += Substitute("static_assert(offsetof($0, $1) == $2);\n", qualified, members[i],
                                 shape.fields(i).offset());
    }
    return qualified;
  }

  /// The types come first, so it is a system that gives way where both have one name.
  void define_call(const v1::System& system) {
    // A package has no declarations of the messages that it borrows, only their names.
    std::string needed = "1";
    const auto message = [&](const std::string& name) -> std::string {
      if (name.empty()) return "void";
      if (types_.contains(name)) return named_type(types_.at(name)->shape(), name);
      const std::string package = name.substr(0, name.find('.'));
      scopes_.try_emplace(package);
      const std::string own = cpp_identifier(name.substr(package.size() + 1));
      StrAppend(&needed, " && defined(", guard(cpp_identifier(package), own), ")");
      return StrCat("::deps::", cpp_identifier(package), "::", own);
    };
    const std::string argument = message(system.argument());
    const std::string answer = message(system.answer());
    definitions_ += Substitute(
        "\n#if $0\nnamespace deps::$1 {\nusing $2 = ::holm::Call<$3, $4, $5>;\n}\n#endif\n", needed,
        cpp_identifier(package_), scopes_[package_].take(system.name()),
        text_literal(StrCat(package_, ".", system.name())), argument, answer);
  }

  std::string define_enum(const v1::Shape& shape, const std::string& name, const std::string& own) {
    std::string text = StrCat("enum class ", own, " : ", cpp_type(shape.element(), name), " {\n");
    std::string described;
    const std::vector<std::string> members = member_names(shape.enumerators());
    for (int i = 0; i < shape.enumerators_size(); ++i) {
      const v1::Enumerator& one = shape.enumerators(i);
      StrAppend(&text, "  ", members[i], " = ", integer_literal(shape.element(), one.value()),
                ",\n");
      described += Substitute(",\n      ::holm::Enumerator{$0, $1}", text_literal(one.name()),
                              signed_literal(one.value()));
    }
    return StrCat(text, "};\n", describe("Enumerator", v1::ROLE_UNSPECIFIED, name, own, described));
  }

  /// `type` is null for a struct that is only nested.
  std::string define_struct(const v1::Shape& shape, const std::string& name, const std::string& own,
                            const v1::Type* type) {
    const v1::Values& values = type == nullptr ? shape.default_value() : type->default_value();
    const Bytes defaults{values.data(), values.heap()};
    const std::vector<std::string> members = member_names(shape.fields());
    std::string text = StrCat("struct ", own, " {\n");
    std::string described;
    std::uint32_t end = 0;
    for (int i = 0; i < shape.fields_size(); ++i) {
      const v1::Field& field = shape.fields(i);
      const std::string place = StrCat(name, "_", field.name());
      const std::string field_type = cpp_type(field.shape(), place);
      text += padding(end, field.offset(), alignment(field.shape()));
      text += Substitute("  $0 $1 = $2;\n", field_type, members[i],
                         value(field.shape(), place, defaults.at(field.offset())));
      described += Substitute(",\n      ::holm::detail::field<$0>($1, $2)", field_type,
                              text_literal(field.name()), field.offset());
      end = field.offset() + field.shape().size();
    }
    return StrCat(text, padding(end, shape.size(), alignment(shape)), "};\n",
                  describe("Field", type == nullptr ? v1::ROLE_UNSPECIFIED : type->role(), name,
                           own, described));
  }

  static std::string describe(const char* member, v1::Role role, const std::string& name,
                              const std::string& own, const std::string& members) {
    static constexpr const char* kRoles[] = {"kNone",  "kComponent", "kResource",
                                             "kEvent", "kMessage",   "kOptions"};
    return Substitute(
        "constexpr auto holm_describe(::holm::detail::Tag<$0>) {\n"
        "  return ::holm::detail::describe<::holm::$1>(\n      ::holm::Role::$2, $3$4);\n}\n",
        own, member, kRoles[role], text_literal(name), members);
  }

  /// An initialiser. That of a struct names every field, since the struct's own default may differ.
  std::string value(const v1::Shape& shape, const std::string& place, Bytes bytes) {
    switch (shape.kind()) {
      case v1::KIND_BOOL:
        return bytes.read<std::uint8_t>() == 0 ? "false" : "true";
      case v1::KIND_F32:
        return float_literal(bytes.read<float>());
      case v1::KIND_F64:
        return double_literal(bytes.read<double>());
      case v1::KIND_ENTITY:
        return StrCat("::holm::Entity(", unsigned_literal(bytes.read<std::uint64_t>()), ")");
      case v1::KIND_STRING:
        return bytes.target().data.empty() ? "::holm::String()" : text_literal(bytes.target().data);
      case v1::KIND_ENUM:
        return StrCat("static_cast<", cpp_type(shape, place), ">(",
                      value(shape.element(), place, bytes), ")");
      case v1::KIND_LIST: {
        const std::size_t count = bytes.target().data.size() / shape.element().size();
        return StrCat(cpp_type(shape, place), "{", elements(shape, place, bytes.target(), count),
                      "}");
      }
      case v1::KIND_ARRAY:
        return StrCat(cpp_type(shape, place), "{{", elements(shape, place, bytes, shape.count()),
                      "}}");
      case v1::KIND_STRUCT:
        return struct_value(shape, place, bytes);
      default:
        return integer_literal(shape, bytes.read<std::uint64_t>(shape.size()));
    }
  }

  std::string struct_value(const v1::Shape& shape, const std::string& place, Bytes bytes) {
    const std::string name = name_of(shape, place);
    std::vector<std::string> fields;
    for (const v1::Field& field : shape.fields()) {
      fields.push_back(
          value(field.shape(), StrCat(name, "_", field.name()), bytes.at(field.offset())));
    }
    return StrCat(cpp_type(shape, place), "{", absl::StrJoin(fields, ", "), "}");
  }

  std::string elements(const v1::Shape& shape, const std::string& place, Bytes bytes,
                       std::size_t count) {
    std::vector<std::string> values;
    values.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      values.push_back(value(shape.element(), place, bytes.at(i * shape.element().size())));
    }
    // An array fills itself up with zeros, which keeps a large one short.
    if (shape.kind() == v1::KIND_ARRAY && shape.element().kind() < v1::KIND_ARRAY) {
      const std::string zero = value(shape.element(), place, {});
      while (!values.empty() && values.back() == zero) values.pop_back();
    }
    return absl::StrJoin(values, ", ");
  }

  std::string package_;
  std::map<std::string, const v1::Type*> types_;
  std::map<std::string, CppScope> scopes_;                              ///< By package.
  std::map<std::pair<std::string, std::string>, std::string> defined_;  ///< By name and layout.
  std::string definitions_;
};

}  // namespace

std::string cpp_header(const v1::Declarations& declarations) { return Header(declarations).text(); }

}  // namespace holm::tools
