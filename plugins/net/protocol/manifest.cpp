#include "manifest.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <openssl/sha.h>

#include <array>
#include <holm/holm.hpp>
#include <map>
#include <utility>

#include "codec.hpp"

namespace {

using Entries = google::protobuf::Map<std::string, std::string>;

// A larger collection is compared as a whole, which keeps the manifest small.
constexpr std::size_t kMaxNamedRecords = 10'000;

std::string digest(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), sum.data());
  return absl::BytesToHexString({reinterpret_cast<const char*>(sum.data()), 8});
}

std::string digest(const Entries& entries) {
  std::string all;
  for (const auto& [name, description] :
       std::map<std::string, std::string>(entries.begin(), entries.end()))
    all.append(name).append(1, '\0').append(description).append(1, '\0');
  return digest(all);
}

std::string signature(const holm::Shape& shape) {
  static constexpr std::array kNames = {"",   "bool",   "i8",  "i16", "i32",   "i64",
                                        "u8", "u16",    "u32", "u64", "f32",   "f64",
                                        "",   "entity", "",    "",    "string"};
  if (shape.kind == holm::Kind::kList) return "[" + signature(*shape.element) + "]";
  if (shape.kind == holm::Kind::kArray)
    return "[" + signature(*shape.element) + "; " + std::to_string(shape.count) + "]";
  std::string parts;
  const auto add = [&](std::string_view name, const std::string& what) {
    parts.append(parts.empty() ? "" : ", ").append(name).append(": ").append(what);
  };
  for (const holm::Field& field : shape.fields) add(field.name, signature(*field.shape));
  for (const holm::Enumerator& each : shape.enumerators) add(each.name, std::to_string(each.value));
  if (shape.kind == holm::Kind::kEnum) return signature(*shape.element) + "(" + parts + ")";
  return shape.kind == holm::Kind::kStruct ? "{" + parts + "}"
                                           : kNames.at(static_cast<int>(shape.kind));
}

std::string signature(const ReplicatedType& each) {
  static constexpr std::array kRoles = {"", "a component ", "a resource ", "an event ",
                                        "a message "};
  static constexpr std::array kRoutes = {"", " for its owner", " for the server", ""};
  return kRoles.at(static_cast<int>(each.type->role)) + signature(*each.type->shape) +
         kRoutes.at(static_cast<int>(each.route));
}

void add_collection(const holm::Type& type, holm::Value records, Entries& content) {
  const std::string collection(type.attribute("collection").value_or(""));
  if (records.size() > kMaxNamedRecords) {
    content["the collection " + collection] += digest(encode(records));
    return;
  }
  std::string ids;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::string id(records.at(i)["id"].as_text());
    // An extension adds to the entry of the record that it extends.
    content[absl::StrCat("the record \"", id, "\" of ", collection)] +=
        digest(encode(records.at(i)));
    ids += id + '\n';
  }
  content["the sequence of " + collection] += digest(ids);
}

}  // namespace

void declare_manifest(holm::Plugin& plugin, const ReplicatedTypes& types,
                      const std::function<void(SharedManifest, Collections)>& on_update) {
  wire::Manifest of_types;
  Entries& entries = *of_types.mutable_types();
  for (const ReplicatedType& each : types) entries["the type " + each.name()] = signature(each);
  entries["the tick rate"] = std::to_string(plugin.tick_rate());
  of_types.set_types_digest(digest(entries));

  holm::SystemOptions options{.tick = holm::Frame(), .stage = "net"};
  const std::vector<const holm::Type*> collections = plugin.types_with("collection");
  for (const holm::Type* type : collections) options.resources.push_back({std::string(type->name)});
  if (!collections.empty()) {
    options.receives = {"content.Loaded"};
    options.asks = {{"content.share", "", kCollectionTexts}};
  }

  plugin.system("describe", options,
                [=, is_due = true](holm::UntypedResources resources, holm::UntypedEvents loaded,
                                   holm::UntypedAsks asks) mutable {
                  if (!std::exchange(is_due, false) &&
                      (collections.empty() || loaded.received(0).size() == 0))
                    return;
                  Collections texts;
                  if (!collections.empty()) {
                    const holm::Answer<holm::Values> shared = asks[0]();
                    if (shared) texts = collections_in((*shared)[0]);
                    is_due = !shared;
                  }
                  auto manifest = std::make_shared<wire::Manifest>(of_types);
                  for (std::size_t i = 0; i < collections.size(); ++i)
                    add_collection(*collections[i], resources[i]["records"],
                                   *manifest->mutable_content());
                  manifest->set_content_digest(digest(manifest->content()));
                  for (const auto& [name, text] : texts)
                    (*manifest->mutable_collections())[name] = digest(text);
                  on_update(std::move(manifest), std::move(texts));
                });
}
