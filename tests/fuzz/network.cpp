// A value from a client, and the same bytes as a patch from a server.
#include <array>

#include "plugins/net/protocol/codec.hpp"
#include "tests/fuzz/readers.hpp"

namespace holm::fuzz {
namespace {

void read_message(std::string_view input) {
  static const Shape kByte{Kind::kU8, 1};
  static const Shape kFlag{Kind::kBool, 1};
  static const Shape kFloat{Kind::kF32, 4};
  static const Shape kEntity{Kind::kEntity, 8};
  static const Shape kText{Kind::kString, 8};
  static const std::array<Enumerator, 2> kNames{{{"a", 0}, {"b", 3}}};
  static const Shape kChoice{
      .kind = Kind::kEnum, .size = 1, .element = &kByte, .enumerators = kNames};
  static const Shape kPair{.kind = Kind::kArray, .size = 8, .element = &kFloat, .count = 2};
  static const std::array<Field, 5> kFields{{{"e", 0, &kEntity},
                                             {"t", 8, &kText},
                                             {"p", 16, &kPair},
                                             {"c", 24, &kChoice},
                                             {"f", 25, &kFlag}}};
  static const Shape kPart{Kind::kStruct, 32, kFields};
  static const Shape kParts{.kind = Kind::kList, .size = 8, .element = &kPart};
  static const Shape kWhole{.kind = Kind::kList, .size = 8, .element = &kParts};

  if (is_well_formed(kWhole, input, Trust::kClient)) {
    insist(is_well_formed(kWhole, input, Trust::kServer), "a server is trusted less than a client");
    insist(!mentions(kWhole, input, [](Entity) { return false; }), "a value runs out");
  }
  const std::string_view before = input.substr(0, input.size() / 2);
  const std::string_view after = input.substr(before.size(), before.size());
  std::string value(before);
  insist(apply_patch(make_patch(before, after), value) && value == after, "a patch is wrong");
  apply_patch(input.substr(before.size()), value);
  insist(value.size() == before.size(), "a patch has changed a length");
}

Seeds message_seeds() { return {std::string("\1\0\0\0\1\0\0\0", 8) + std::string(22, '\0')}; }

}  // namespace

const Reader kNetwork{read_message, message_seeds};

}  // namespace holm::fuzz
