#include "libs/content/schemas/schemas.hpp"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <algorithm>

#include "libs/content/rename/journal.hpp"
#include "libs/content/schemas/rules.hpp"
#include "libs/content/schemas/shape_reader.hpp"
#include "libs/text/wording.hpp"

namespace holm::content {
namespace {

using Kind = Shape::Kind;

const std::string kSuffix = ".schema.json";

struct Found {
  std::string name;
  const Source* source;
  Shape shape;
};

class SchemaReader {
 public:
  SchemaReader(Shelf& shelf, Problems& problems) : shelf_(shelf), problems_(problems) {}

  Schemas read() && {
    const std::size_t before = problems_.faults();
    for (Found& found : shapes_in("schemas")) add_collection(std::move(found));
    for (Found& found : shapes_in("schemas/effects")) add_effect(std::move(found));
    schemas_.is_whole = problems_.faults() == before;
    for (Found& found : shapes_in("schemas/extends")) add_extension(std::move(found));
    schemas_.is_whole = problems_.faults() == before;
    if (schemas_.is_whole) check_marks();
    for (const Document* rules : documents_named("references.json")) {
      read_rules(*rules, schemas_, problems_);
    }
    for (const Document* words : documents_named("words.json")) add_words(*words);
    schemas_.is_whole = problems_.faults() == before;
    schemas_.documents = shelf_.documents();
    warn_of_strays();
    return std::move(schemas_);
  }

 private:
  void complain(const Place& place, const std::string& message) {
    problems_.add(place, "definition", message);
  }

  std::vector<const Document*> documents_named(const char* name) {
    std::vector<const Document*> documents;
    for (const Source& source : shelf_.layout().sources) {
      const fs::path path = source.folder / "schemas" / name;
      if (std::error_code ignored; fs::exists(path, ignored)) {
        documents.push_back(&shelf_.read(path, source));
      }
    }
    return documents;
  }

  std::vector<Found> shapes_in(const char* folder) {
    static const RE2 kName("[a-z][a-z0-9_-]{0,63}");
    std::vector<Found> shapes;
    for (const Source& source : shelf_.layout().sources) {
      for (const fs::path& path : files_under(source.folder / folder, kSuffix)) {
        if (path.parent_path() != source.folder / folder) continue;
        std::string name = path.filename();
        name.resize(name.size() - kSuffix.size());
        if (!RE2::FullMatch(name, kName) || name == "extends") {
          complain({shelf_.layout().shown(path)},
                   quote(name) + R"( cannot be a name; use up to 64 of a-z, 0-9, "_" and "-", )"
                                 R"(starting with a letter, and not "extends")");
          continue;
        }
        std::optional<Shape> shape = read_shape(shelf_.read(path, source), shelf_, problems_);
        if (!shape) continue;
        if (shape->kind != Kind::kObject && shape->kind != Kind::kMap &&
            shape->kind != Kind::kAny) {
          complain(shape->place, R"(this is the schema of one object; write "type": "object")");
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

  void add_collection(Found found) {
    if (const Collection* twin = schemas_.collection(found.name)) {
      return complain(found.shape.place,
                      absl::StrCat(twin->shape.place.file, " defines ", quote(found.name),
                                   " too; rename one, or add fields in schemas/extends/"));
    }
    const std::optional<Field> given = take(found.shape, "id");
    Shape id = given ? *given->shape : Shape();
    if (id.kind != Kind::kAny && id.kind != Kind::kString) {
      return complain(id.place, R"(an "id" is a plain string; write "type": "string")");
    }
    id.kind = Kind::kString;
    found.shape.fields.insert(found.shape.fields.begin(),
                              {"id", std::make_shared<Shape>(id), true});
    schemas_.collections.push_back({found.name, found.source->package, std::move(found.shape)});
  }

  void add_effect(Found found) {
    if (found.source->package.empty()) {
      return complain(found.shape.place,
                      "an effect needs a handler; move its schema to the package that has one");
    }
    if (const EffectKind* twin = schemas_.effect(found.name)) {
      return complain(found.shape.place, absl::StrCat(twin->shape.place.file, " defines ",
                                                      quote(found.name), " too; rename one"));
    }
    take(found.shape, "kind");
    schemas_.effects.push_back({found.name, found.source->package, std::move(found.shape)});
  }

  void add_extension(Found found) {
    const auto base = std::ranges::find(schemas_.collections, found.name, &Collection::name);
    if (base == schemas_.collections.end()) {
      if (found.source->lacks_optional || !schemas_.is_whole) return;
      return complain(found.shape.place, no_collection(found.name, schemas_));
    }
    take(found.shape, "id");
    for (const Field& field : found.shape.fields) {
      const Shape* owner = base->shape.find(field.name) != nullptr ? &base->shape : nullptr;
      for (const Extension& other : base->extensions) {
        if (other.shape.find(field.name) != nullptr) owner = &other.shape;
      }
      if (owner == nullptr) continue;
      return complain(field.shape->place.file.empty() ? found.shape.place : field.shape->place,
                      absl::StrCat(owner->place.file, " has the field ", quote(field.name),
                                   " too; give this one another name"));
    }
    base->extensions.push_back({found.source->package, std::move(found.shape)});
  }

  void check_marks() {
    each_root(schemas_, [&](const Shape& root) {
      each_shape(root, [&](const Shape& shape) {
        if (shape.kind != Kind::kRef || schemas_.collection(shape.collection) != nullptr) return;
        complain(shape.place, no_collection(shape.collection, schemas_));
      });
    });
  }

  void add_words(const Document& words) {
    if (words.fault) return problems_.add(*words.fault);
    schemas_.vocabulary.add(words.source.package, words.root(),
                            [&](const Json::Value& at, const std::string& message) {
                              complain(words.place(at), message);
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
      return complain(words.place(*mark), no_collection(mark->asString(), schemas_));
    }
    if (const Json::Value* fallback = member_of(type, "default")) {
      schemas_.word_defaults.push_back(
          {.kind = Kind::kRef, .collection = mark->asString(), .samples = {{&words, fallback}}});
    }
  }

  // A misnamed schema would otherwise do nothing, without a word.
  void warn_of_strays() {
    if (!schemas_.is_whole) return;
    for (const Source& source : shelf_.layout().sources) {
      if (!source.is_editable) continue;
      for (const fs::path& path : files_under(source.folder / "schemas", ".json")) {
        const auto is_it = [&](const auto& document) { return document->path == path; };
        if (std::ranges::any_of(schemas_.documents, is_it)) continue;
        problems_.warn({shelf_.layout().shown(path)}, "definition",
                       "nothing reads this file; schemas/ has words.json, references.json and "
                       "NAME.schema.json, the last also in effects/ and extends/");
      }
    }
  }

  Shelf& shelf_;
  Problems& problems_;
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

Schemas read_schemas(Shelf& shelf, Problems& problems) {
  return SchemaReader(shelf, problems).read();
}

Schemas read_schemas(const Layout& layout, Problems& problems) {
  const Turn turn(layout, Turn::For::kReading, problems);
  Shelf shelf(layout);
  return read_schemas(shelf, problems);
}

}  // namespace holm::content
