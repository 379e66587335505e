#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "libs/content/conditions/condition.hpp"
#include "libs/content/content.hpp"
#include "libs/content/documents/decoded_text.hpp"
#include "libs/content/schemas/rules.hpp"

namespace holm::content {

/// What one pass over the values finds. Whether ids and assets exist is only known at the end.
struct Findings {
  Diagnostics diagnostics;
  std::vector<Use> uses;
  std::vector<AssetUse> assets;
  std::vector<UnreadText> unread_texts;

  /// An error in `text`, which is therefore not understood.
  void add_unread(Diagnostic diagnostic, std::optional<std::string> text);
};

/// Checks values against shapes, and notes all that they name.
class Checker {
 public:
  /// A value, and how messages speak of it.
  struct Site {
    const Document* document = nullptr;
    std::string_view owner;  ///< The record's id, if there is one.
    std::string_view field;
    bool is_element = false;
    bool may_be_blank = false;  ///< An empty id or path stands for none.
    /// The shape is a branch that the value is known to meet, and may lack some of its fields.
    bool is_in_branch = false;
    bool is_effects_default = false;  ///< Effects here would bring more of themselves for ever.

    [[nodiscard]] std::string subject() const;
  };

  Checker(const Schemas& schemas, Findings& findings) : schemas_(schemas), found_(findings) {}

  void check(const Shape& shape, const Json::Value& value, const Site& site);
  /// `external_fields` are the fields that it need not have, and may have without the shape's
  /// knowing.
  void check_object(const Shape& shape, const Json::Value& object, const Site& site,
                    const std::set<std::string>& external_fields);
  void check_effects(const Json::Value& list, const Site& site);

  /// The rules of that scope and subject.
  void apply_rules(ReferenceRule::Scope scope, std::string_view subject, const Json::Value& value,
                   const Site& site);
  void apply(const ReferenceRule& rule, const Json::Value& value, const Site& site,
             std::size_t step = 0);
  void apply(const ReferenceRule& rule, const DecodedText& decoded);

 private:
  void refuse(const Json::Value& value, const Site& site, const std::string& wanted);
  void check_parts(const Shape& shape, const Json::Value& value, const Site& site);
  void check_constraints(const Shape& shape, const Json::Value& value, const Site& site);
  void check_key(const Shape& shape, const std::string& key, const Json::Value& member,
                 const Site& site);
  void check_other(const Shape& shape, const Json::Value& object, const std::string& key,
                   const Site& site);

  void note(Shape::Kind mark, const std::string& collection, const DecodedText& decoded,
            Use::Form form);
  void note_condition(const DecodedText& decoded);
  void note_effects(const DecodedText& decoded);

  const Schemas& schemas_;
  Findings& found_;
  std::unordered_map<std::string, conditions::Condition> conditions_;
};

}  // namespace holm::content
