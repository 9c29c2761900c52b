// The part of HDF5 that snapshots need, on one rank. Every failure is a RunError that names the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace dashi {

enum class Element : std::uint8_t { float32, float64, uint64 };

/// Slowest axis first, as in C.
using Shape = std::vector<std::int64_t>;

/// Objects are named by their path in the file; "/" is the root.
class Hdf5File {
 public:
  enum class Mode : std::uint8_t { read, create };
  Hdf5File(std::filesystem::path path, Mode mode);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void add_group(const std::string& name);
  /// Makes room for a contiguous dataset, without writing to it, and returns its offset in the file.
  std::int64_t reserve(const std::string& dataset, const Shape& shape, Element element);
  void set_integer(const std::string& object, const std::string& name, std::int64_t value);
  void set_real(const std::string& object, const std::string& name, double value);
  void set_reals(const std::string& object, const std::string& name, const std::vector<double>& values);
  /// A string of variable length, which h5py returns as str. HDF5 keeps no checksum of it.
  void set_text(const std::string& object, const std::string& name, const std::string& text);
  /// A string of fixed length, which lies under the checksum of the object's header.
  void set_bytes(const std::string& object, const std::string& name, const std::string& text);
  /// Writes out the description of the file.
  void close();

  bool has(const std::string& object) const;
  std::int64_t integer(const std::string& object, const std::string& name) const;
  double real(const std::string& object, const std::string& name) const { return reals(object, name, 1).front(); }
  std::vector<double> reals(const std::string& object, const std::string& name, std::int64_t count) const;
  std::string bytes(const std::string& object, const std::string& name) const;
  /// The objects at the root.
  std::vector<std::string> names() const;
  Shape shape(const std::string& dataset) const;
  bool holds_float32(const std::string& dataset) const;
  /// Reads a block of a dataset, converted to `element`.
  void read(const std::string& dataset, const Shape& start, const Shape& count, Element element, void* values) const;

  const std::filesystem::path& path() const { return path_; }

 private:
  class Handle;
  Handle own(std::int64_t id, const std::string& action) const;
  void check(std::int64_t status, const std::string& action) const;
  Handle open_attribute(const std::string& object, const std::string& name, std::int64_t count) const;
  Handle open_dataset(const std::string& dataset) const;
  Handle space_of(const Shape& shape) const;
  void set(const std::string& object, const std::string& name, std::int64_t type, const Shape& shape,
           const void* value);

  std::filesystem::path path_;
  std::int64_t id_ = -1;
};

}  // namespace dashi
