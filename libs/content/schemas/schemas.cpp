#include "libs/content/schemas/schemas.hpp"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <algorithm>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/rename/journal.hpp"
#include "libs/content/schemas/rules.hpp"
#include "libs/content/schemas/shape_reader.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

using Kind = Shape::Kind;

const std::string kSuffix = ".schema.json";

struct NamedShape {
  std::string name;
  const Source* source;
  Shape shape;
};

class SchemaReader {
 public:
  SchemaReader(DocumentCache& cache, Diagnostics& diagnostics)
      : cache_(cache), diagnostics_(diagnostics) {}

  Schemas read() && {
    const std::size_t before = diagnostics_.error_count();
    for (NamedShape& found : shapes_in("schemas")) add_collection(std::move(found));
    for (NamedShape& found : shapes_in("schemas/effects")) add_effect(std::move(found));
    schemas_.is_whole = diagnostics_.error_count() == before;
    for (NamedShape& found : shapes_in("schemas/extends")) add_extension(std::move(found));
    schemas_.is_whole = diagnostics_.error_count() == before;
    if (schemas_.is_whole) check_marks();
    for (const Document* rules : documents_named("references.json")) {
      read_rules(*rules, schemas_, diagnostics_);
    }
    for (const Document* words : documents_named("words.json")) add_words(*words);
    schemas_.is_whole = diagnostics_.error_count() == before;
    schemas_.documents = cache_.documents();
    warn_of_unread_files();
    return std::move(schemas_);
  }

 private:
  void report(const Place& place, const std::string& message) {
    diagnostics_.add(place, "definition", message);
  }

  std::vector<const Document*> documents_named(const char* name) {
    std::vector<const Document*> documents;
    for (const Source& source : cache_.layout().sources) {
      const fs::path path = source.folder / "schemas" / name;
      if (std::error_code ignored; fs::exists(path, ignored)) {
        documents.push_back(&cache_.read(path, source));
      }
    }
    return documents;
  }

  std::vector<NamedShape> shapes_in(const char* folder) {
    static const RE2 kName("[a-z][a-z0-9_-]{0,63}");
    std::vector<NamedShape> shapes;
    for (const Source& source : cache_.layout().sources) {
      for (const fs::path& path : files_under(source.folder / folder, kSuffix)) {
        if (path.parent_path() != source.folder / folder) continue;
        std::string name = path.filename();
        name.resize(name.size() - kSuffix.size());
        if (!RE2::FullMatch(name, kName) || name == "extends") {
          report({cache_.layout().shown(path)},
                 quote(name) + R"( cannot be a name; use up to 64 of a-z, 0-9, "_" and "-", )"
                               R"(starting with a letter, and not "extends")");
          continue;
        }
        std::optional<Shape> shape = read_shape(cache_.read(path, source), cache_, diagnostics_);
        if (!shape) continue;
        if (shape->kind != Kind::kObject && shape->kind != Kind::kMap &&
            shape->kind != Kind::kAny) {
          report(shape->place, R"(this is the schema of one object; write "type": "object")");
          continue;
        }
        shape->kind = Kind::kObject;
        shape->is_kind_implied = false;
        shape->is_nullable = false;
        shapes.push_back({name, &source, std::move(*shape)});
      }
    }
    return shapes;
  }

  static std::optional<Field> take(Shape& shape, const std::string& name) {
    const auto found = std::ranges::find(shape.fields, name, &Field::name);
    if (found == shape.fields.end()) return std::nullopt;
    Field field = *found;
    shape.fields.erase(found);
    return field;
  }

  void add_collection(NamedShape found) {
    if (const Collection* duplicate = schemas_.collection(found.name)) {
      return report(found.shape.place,
                    absl::StrCat(duplicate->shape.place.file, " defines ", quote(found.name),
                                 " too; rename one, or add fields in schemas/extends/"));
    }
    const std::optional<Field> given = take(found.shape, "id");
    Shape id = given ? *given->shape : Shape();
    if (id.kind != Kind::kAny && id.kind != Kind::kString) {
      return report(id.place, R"(an "id" is a plain string; write "type": "string")");
    }
    id.kind = Kind::kString;
    found.shape.fields.insert(found.shape.fields.begin(),
                              {"id", std::make_shared<Shape>(id), true});
    schemas_.collections.push_back({found.name, found.source->package, std::move(found.shape)});
  }

  void add_effect(NamedShape found) {
    if (found.source->package.empty()) {
      return report(found.shape.place,
                    "an effect needs a handler; move its schema to the package that has one");
    }
    if (const EffectKind* duplicate = schemas_.effect(found.name)) {
      return report(found.shape.place, absl::StrCat(duplicate->shape.place.file, " defines ",
                                                    quote(found.name), " too; rename one"));
    }
    take(found.shape, "kind");
    schemas_.effects.push_back({found.name, found.source->package, std::move(found.shape)});
  }

  void add_extension(NamedShape found) {
    const auto base = std::ranges::find(schemas_.collections, found.name, &Collection::name);
    if (base == schemas_.collections.end()) {
      if (found.source->lacks_optional || !schemas_.is_whole) return;
      return report(found.shape.place, no_collection(found.name, schemas_));
    }
    take(found.shape, "id");
    for (const Field& field : found.shape.fields) {
      const Shape* owner = base->shape.find(field.name) != nullptr ? &base->shape : nullptr;
      for (const Extension& other : base->extensions) {
        if (other.shape.find(field.name) != nullptr) owner = &other.shape;
      }
      if (owner == nullptr) continue;
      return report(field.shape->place.file.empty() ? found.shape.place : field.shape->place,
                    absl::StrCat(owner->place.file, " has the field ", quote(field.name),
                                 " too; give this one another name"));
    }
    base->extensions.push_back({found.source->package, std::move(found.shape)});
  }

  void check_marks() {
    each_root(schemas_, [&](const Shape& root) {
      each_shape(root, [&](const Shape& shape) {
        if (shape.kind != Kind::kRef || schemas_.collection(shape.collection) != nullptr) return;
        report(shape.place, no_collection(shape.collection, schemas_));
      });
    });
  }

  void add_words(const Document& words) {
    if (words.error) return diagnostics_.add(*words.error);
    schemas_.vocabulary.add(words.source.package, words.root(),
                            [&](const Json::Value& at, const std::string& message) {
                              report(words.place(at), message);
                            });
    for (const Json::Value& word : words.root()) {
      add_word_type(words, word);
      if (const Json::Value* parameters = member_of(word, "parameters")) {
        for (const Json::Value& parameter : *parameters) add_word_type(words, parameter);
      }
    }
  }

  void add_word_type(const Document& words, const Json::Value& type) {
    const Json::Value* mark = member_of(type, "x-ref");
    if (mark == nullptr || !mark->isString() || !schemas_.is_whole) return;
    if (schemas_.collection(mark->asString()) == nullptr) {
      return report(words.place(*mark), no_collection(mark->asString(), schemas_));
    }
    if (const Json::Value* fallback = member_of(type, "default")) {
      schemas_.word_defaults.push_back(
          {.kind = Kind::kRef, .collection = mark->asString(), .samples = {{&words, fallback}}});
    }
  }

  // A misnamed schema would otherwise do nothing, without a word.
  void warn_of_unread_files() {
    if (!schemas_.is_whole) return;
    for (const Source& source : cache_.layout().sources) {
      if (!source.is_editable) continue;
      for (const fs::path& path : files_under(source.folder / "schemas", ".json")) {
        const auto is_it = [&](const auto& document) { return document->path == path; };
        if (std::ranges::any_of(schemas_.documents, is_it)) continue;
        diagnostics_.warn({cache_.layout().shown(path)}, "definition",
                          "nothing reads this file; schemas/ has words.json, references.json and "
                          "NAME.schema.json, the last also in effects/ and extends/");
      }
    }
  }

  DocumentCache& cache_;
  Diagnostics& diagnostics_;
  Schemas schemas_;
};

}  // namespace

const Collection* Schemas::collection(std::string_view name) const {
  const auto found = std::ranges::find(collections, name, &Collection::name);
  return found == collections.end() ? nullptr : &*found;
}

const EffectKind* Schemas::effect(std::string_view name) const {
  const auto found = std::ranges::find(effects, name, &EffectKind::name);
  return found == effects.end() ? nullptr : &*found;
}

void each_root(const Schemas& schemas, const std::function<void(const Shape&)>& visit) {
  for (const Collection& collection : schemas.collections) {
    visit(collection.shape);
    for (const Extension& extension : collection.extensions) visit(extension.shape);
  }
  for (const EffectKind& effect : schemas.effects) visit(effect.shape);
  for (const Shape& shape : schemas.word_defaults) visit(shape);
}

Schemas read_schemas(DocumentCache& cache, Diagnostics& diagnostics) {
  return SchemaReader(cache, diagnostics).read();
}

Schemas read_schemas(const Layout& layout, Diagnostics& diagnostics) {
  const ContentLock lock(layout, ContentLock::For::kReading, diagnostics);
  DocumentCache cache(layout);
  return read_schemas(cache, diagnostics);
}

}  // namespace holm::content
