// From a text such as "Transform.position[1]" to numbers in a component of any type.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

class FieldPaths {
 public:
  /// Of every component of the game but those in `excluded`.
  FieldPaths(const holm::Plugin& plugin, std::span<const std::string_view> excluded);

  /// One optional term for each such component. A row of these is what the methods take.
  [[nodiscard]] const holm::Terms& terms() const { return terms_; }

  // Both throw std::invalid_argument with the cause. An array, a list or a struct has its numbers
  // in order.

  [[nodiscard]] std::vector<double> read(const holm::Row& row, std::string_view path) const;
  /// There are as many numbers as read() gives. Each becomes the nearest that its field can hold.
  void write(const holm::Row& row, std::string_view path, std::span<const double> numbers) const;

 private:
  /// Takes the type's name off the path.
  holm::Value component(const holm::Row& row, std::string_view& path) const;

  holm::Terms terms_;
  /// By full name and by short name, the terms that it may mean.
  std::map<std::string, std::vector<std::size_t>, std::less<>> meanings_;
};
