#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstring>

#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"
#include "holm/v1/snapshot.pb.h"
#include "tools/game/scenes/scene.hpp"
#include "tools/game/text/text_library.hpp"

namespace holm::tools {
namespace {

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Widened to 64 bits, with its sign if it has one.
std::uint64_t load_integer(const v1::Shape& shape, const char* bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, shape.size());
  const std::uint64_t sign = std::uint64_t{1} << ((8 * shape.size()) - 1);
  return shape.kind() <= v1::KIND_I64 ? (bits ^ sign) - sign : bits;
}

// Its package keeps bytes there that mean nothing to anybody else.
bool is_opaque(const v1::Type& type) {
  return type.transient() &&
         std::ranges::count(type.attributes(), "opaque", &v1::Attribute::name) > 0;
}

// Type and field names need no escaping: the kernel admits only plain ones.
class SceneWriter {
 public:
  SceneWriter(const v1::Snapshot& snapshot, Extent extent) : snapshot_(snapshot), extent_(extent) {
    tables_.reserve(snapshot.tables_size());
    for (const v1::Snapshot::Table& source : snapshot.tables()) {
      Table& table = tables_.emplace_back();
      for (int i = 0; i < source.types_size(); ++i) {
        const Column column{&snapshot.types(source.types(i)), source.columns(i).data()};
        if (column.type->name() == kParentType) {
          table.parents = column.bytes;
        } else if (extent != Extent::kWhole || column.type->name() != "holm.Children") {
          table.columns.push_back(column);
        }
      }
      sort_by_name(table.columns);
      for (std::size_t row = 0; row < source.entities().size() / sizeof(Id); ++row) {
        rows_.push_back({load<Id>(source.entities().data() + (row * sizeof(Id))), &table, row});
      }
    }
    std::ranges::sort(rows_, {}, &Row::index);
    for (const v1::Snapshot::Resource& resource : snapshot.resources()) {
      const v1::Type& type = snapshot.types(resource.type());
      if (type.role() == v1::ROLE_RESOURCE && !is_opaque(type))
        resources_.push_back({&type, resource.value().data()});
    }
    sort_by_name(resources_);
  }

  std::string scene() && {
    out_ += "{\n";
    if (!resources_.empty()) {
      out_ += "  \"resources\": {\n    ";
      write_members(resources_, 0, ",\n    ");
      out_ += "\n  },\n";
    }
    out_ += "  \"entities\": [";
    for (const Row& row : rows_) {
      out_ += &row == rows_.data() ? "\n    {\"id\": \"" : ",\n    {\"id\": \"";
      write_id(row.entity);
      out_ += '"';
      if (row.table->parents != nullptr) {
        out_ += ", \"parent\": ";
        write_reference(row.parent());
      }
      out_ += ", \"components\": {";
      write_members(row.table->columns, row.row, ", ");
      out_ += "}}";
    }
    out_ += rows_.empty() ? "]\n}\n" : "\n  ]\n}\n";
    return std::move(out_);
  }

  std::string listing() && {
    for (const Column& resource : resources_) {
      absl::StrAppend(&out_, resource.type->name(), " ");
      write(resource.type->shape(), resource.bytes);
      out_ += '\n';
    }
    for (const Row& row : rows_) {
      write_id(row.entity);
      if (row.table->parents != nullptr) {
        out_ += "  parent ";
        write_id(row.parent());
      }
      for (const Column& column : row.table->columns) {
        absl::StrAppend(&out_, "  ", column.type->name(), " ");
        write(column.type->shape(), column.at(row.row));
      }
      out_ += '\n';
    }
    return std::move(out_);
  }

  std::string value(const v1::Shape& shape, const char* bytes) && {
    write(shape, bytes);
    return std::move(out_);
  }

 private:
  using Id = layout::EntityId;

  struct Column {
    const v1::Type* type;
    const char* bytes;

    [[nodiscard]] const char* at(std::size_t row) const {
      return bytes + (row * type->shape().size());
    }
  };

  struct Table {
    std::vector<Column> columns;
    const char* parents = nullptr;
  };

  struct Row {
    Id entity;
    const Table* table;
    std::size_t row;

    [[nodiscard]] std::uint32_t index() const { return layout::index_of(entity); }
    [[nodiscard]] Id parent() const { return load<Id>(table->parents + (row * sizeof(Id))); }
  };

  static void sort_by_name(std::vector<Column>& columns) {
    std::ranges::sort(columns, [](const Column& left, const Column& right) {
      return left.type->name() < right.type->name();
    });
  }

  void write_members(const std::vector<Column>& columns, std::size_t row, const char* separator) {
    for (const Column& column : columns) {
      if (&column != columns.data()) out_ += separator;
      write_key(column.type->name());
      write(column.type->shape(), column.at(row));
    }
  }

  void write(const v1::Shape& shape, const char* bytes) {
    switch (shape.kind()) {
      case v1::KIND_BOOL:
        out_ += *bytes != 0 ? "true" : "false";
        return;
      case v1::KIND_F32:
        return append_json_number(out_, load<float>(bytes));
      case v1::KIND_F64:
        return append_json_number(out_, load<double>(bytes));
      case v1::KIND_ENUM:
        return write_enum(shape, bytes);
      case v1::KIND_ENTITY:
        return write_reference(load<Id>(bytes));
      case v1::KIND_ARRAY:
        return write_items(shape.element(), {bytes, shape.size()});
      case v1::KIND_STRUCT:
        return write_struct(shape, bytes);
      case v1::KIND_STRING:
        return append_json_string(out_, follow(bytes));
      case v1::KIND_LIST:
        return write_items(shape.element(), follow(bytes));
      default:
        return write_integer(shape, bytes);
    }
  }

  void write_integer(const v1::Shape& shape, const char* bytes) {
    const std::uint64_t bits = load_integer(shape, bytes);
    if (shape.kind() <= v1::KIND_I64) {
      absl::StrAppend(&out_, static_cast<std::int64_t>(bits));
    } else {
      absl::StrAppend(&out_, bits);
    }
  }

  void write_enum(const v1::Shape& shape, const char* bytes) {
    const auto value = static_cast<std::int64_t>(load_integer(shape.element(), bytes));
    for (const v1::Enumerator& enumerator : shape.enumerators()) {
      if (enumerator.value() == value) return append_json_string(out_, enumerator.name());
    }
    write_integer(shape.element(), bytes);
  }

  void write_struct(const v1::Shape& shape, const char* bytes) {
    out_ += '{';
    for (const v1::Field& field : shape.fields()) {
      if (out_.back() != '{') out_ += ", ";
      write_key(field.name());
      write(field.shape(), bytes + field.offset());
    }
    out_ += '}';
  }

  void write_items(const v1::Shape& item, std::string_view bytes) {
    out_ += '[';
    for (std::size_t at = 0; at + item.size() <= bytes.size(); at += item.size()) {
      if (at > 0) out_ += ", ";
      write(item, &bytes[at]);
    }
    out_ += ']';
  }

  void write_key(const std::string& name) {
    out_ += '"';
    out_ += name;
    out_ += "\": ";
  }

  void write_id(Id entity) {
    absl::StrAppend(&out_, layout::index_of(entity), "v", layout::generation_of(entity));
  }

  void write_reference(Id entity) {
    if (entity == layout::kNullEntity || (extent_ == Extent::kWhole && !holds(entity))) {
      out_ += "null";
      return;
    }
    out_ += '"';
    write_id(entity);
    out_ += '"';
  }

  [[nodiscard]] bool holds(Id entity) const {
    const auto row = std::ranges::lower_bound(rows_, layout::index_of(entity), {}, &Row::index);
    return row != rows_.end() && row->entity == entity;
  }

  [[nodiscard]] std::string_view follow(const char* bytes) const {
    const auto handle = load<layout::Handle>(bytes);
    if (handle.size == 0) return {};
    return std::string_view(snapshot_.heap()).substr(offset_of(handle), handle.size);
  }

  const v1::Snapshot& snapshot_;
  Extent extent_;
  std::vector<Table> tables_;
  std::vector<Row> rows_;
  std::vector<Column> resources_;
  std::string out_;
};

}  // namespace

std::string write_scene(const v1::Snapshot& snapshot, Extent extent) {
  return SceneWriter(snapshot, extent).scene();
}

std::string write_listing(const v1::Snapshot& snapshot, Extent extent) {
  return SceneWriter(snapshot, extent).listing();
}

std::string write_value(const v1::Type& type, const v1::Values& value) {
  v1::Snapshot heap;
  heap.set_heap(value.heap());
  return SceneWriter(heap, Extent::kPart).value(type.shape(), value.data().data());
}

}  // namespace holm::tools
