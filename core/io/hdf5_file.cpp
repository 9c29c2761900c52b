#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <cstring>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/hdf5_file.hpp>
#include <utility>

namespace dashi {
namespace {

hid_t type_of(Element element) {
  if (element == Element::uint64) return H5T_NATIVE_UINT64;
  return element == Element::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

std::vector<hsize_t> as_sizes(const Shape& shape) { return {shape.begin(), shape.end()}; }

/// The innermost entry of HDF5's error stack, which is the one that gives the cause.
std::string cause_of_failure() {
  std::string cause = "HDF5 gives no cause";
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  return cause;
}

}  // namespace

class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(other.id_) { other.id_ = -1; }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

void Hdf5File::check(std::int64_t status, const std::string& action) const {
  if (status < 0) throw RunError(fmt::format("{}: cannot {}: {}", path_.string(), action, cause_of_failure()));
}

Hdf5File::Handle Hdf5File::own(std::int64_t id, const std::string& action) const {
  check(id, action);
  return Handle(id);
}

Hdf5File::Hdf5File(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access_list = own(H5Pcreate(H5P_FILE_ACCESS), "open");
  // Files never change once they are named, and many cluster file systems have no locks.
  H5Pset_file_locking(access_list, false, true);
  if (mode == Mode::read) {
    if (access(path_.c_str(), R_OK) != 0)
      throw RunError(fmt::format("{}: cannot read: {}", path_.string(), std::strerror(errno)));
    id_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access_list);
    check(id_, "be read as HDF5");
    return;
  }
  // The format of 1.8 is the oldest that keeps checksums of its own structures.
  H5Pset_libver_bounds(access_list, H5F_LIBVER_V18, H5F_LIBVER_V18);
  H5Pset_alignment(access_list, 1U << 16U, 4096);
  const Handle creation = own(H5Pcreate(H5P_FILE_CREATE), "create");
  H5Pset_obj_track_times(creation, false);
  id_ = H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, creation, access_list);
  check(id_, "create");
}

Hdf5File::~Hdf5File() {
  if (id_ >= 0) H5Fclose(id_);
}

void Hdf5File::close() { check(H5Fclose(std::exchange(id_, -1)), "write"); }

Hdf5File::Handle Hdf5File::space_of(const Shape& shape) const {
  return own(H5Screate_simple(static_cast<int>(shape.size()), as_sizes(shape).data(), nullptr), "describe an array");
}

void Hdf5File::add_group(const std::string& name) {
  const Handle creation = own(H5Pcreate(H5P_GROUP_CREATE), "add " + name);
  H5Pset_obj_track_times(creation, false);
  own(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT), "add " + name);
}

std::int64_t Hdf5File::reserve(const std::string& dataset, const Shape& shape, Element element) {
  const Handle creation = own(H5Pcreate(H5P_DATASET_CREATE), "add " + dataset);
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  H5Pset_obj_track_times(creation, false);
  const Handle space = space_of(shape);
  const Handle data = own(H5Dcreate2(id_, dataset.c_str(), type_of(element), space, H5P_DEFAULT, creation, H5P_DEFAULT),
                          "add " + dataset);
  const auto offset = static_cast<std::int64_t>(H5Dget_offset(data));
  check(offset, "place " + dataset);
  return offset;
}

void Hdf5File::set(const std::string& object, const std::string& name, std::int64_t type, const Shape& shape,
                   const void* value) {
  const Handle space = space_of(shape);
  const Handle attribute =
      own(H5Acreate_by_name(id_, object.c_str(), name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
          "add " + name);
  check(H5Awrite(attribute, type, value), "write " + name);
}

void Hdf5File::set_integer(const std::string& object, const std::string& name, std::int64_t value) {
  set(object, name, H5T_NATIVE_INT64, {}, &value);
}

void Hdf5File::set_real(const std::string& object, const std::string& name, double value) {
  set(object, name, H5T_NATIVE_DOUBLE, {}, &value);
}

void Hdf5File::set_reals(const std::string& object, const std::string& name, const std::vector<double>& values) {
  set(object, name, H5T_NATIVE_DOUBLE, {std::ssize(values)}, values.data());
}

void Hdf5File::set_text(const std::string& object, const std::string& name, const std::string& text) {
  const Handle type = own(H5Tcopy(H5T_C_S1), "add " + name);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  const char* start = text.c_str();
  set(object, name, type, {}, static_cast<const void*>(&start));
}

void Hdf5File::set_bytes(const std::string& object, const std::string& name, const std::string& text) {
  const Handle type = own(H5Tcopy(H5T_C_S1), "add " + name);
  H5Tset_size(type, text.size() + 1);
  set(object, name, type, {}, text.c_str());
}

bool Hdf5File::has(const std::string& object) const {
  const htri_t exists = H5Lexists(id_, object.c_str(), H5P_DEFAULT);
  check(exists, "look for " + object);
  return exists > 0;
}

Hdf5File::Handle Hdf5File::open_attribute(const std::string& object, const std::string& name,
                                          std::int64_t count) const {
  Handle attribute = own(H5Aopen_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), "read " + name);
  if (H5Sget_simple_extent_npoints(own(H5Aget_space(attribute), "read " + name)) != count) {
    throw RunError(fmt::format("{}: the attribute {} should hold {} value(s)", path_.string(), name, count));
  }
  return attribute;
}

std::int64_t Hdf5File::integer(const std::string& object, const std::string& name) const {
  std::int64_t value = 0;
  check(H5Aread(open_attribute(object, name, 1), H5T_NATIVE_INT64, &value), "read " + name);
  return value;
}

std::vector<double> Hdf5File::reals(const std::string& object, const std::string& name, std::int64_t count) const {
  std::vector<double> values(static_cast<std::size_t>(count));
  check(H5Aread(open_attribute(object, name, count), H5T_NATIVE_DOUBLE, values.data()), "read " + name);
  return values;
}

std::string Hdf5File::bytes(const std::string& object, const std::string& name) const {
  const Handle attribute = open_attribute(object, name, 1);
  std::string text(H5Aget_storage_size(attribute) + 1, '\0');
  const Handle type = own(H5Tcopy(H5T_C_S1), "read " + name);
  H5Tset_size(type, text.size());
  check(H5Aread(attribute, type, text.data()), "read " + name);
  text.resize(text.find('\0'));
  return text;
}

std::vector<std::string> Hdf5File::names() const {
  std::vector<std::string> found;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &found), "list its contents");
  return found;
}

Hdf5File::Handle Hdf5File::open_dataset(const std::string& dataset) const {
  return own(H5Dopen2(id_, dataset.c_str(), H5P_DEFAULT), "read " + dataset);
}

Shape Hdf5File::shape(const std::string& dataset) const {
  const Handle data = open_dataset(dataset);
  std::vector<hsize_t> sizes(H5S_MAX_RANK);
  const int rank = H5Sget_simple_extent_dims(own(H5Dget_space(data), "read " + dataset), sizes.data(), nullptr);
  check(rank, "read " + dataset);
  return {sizes.begin(), sizes.begin() + rank};
}

bool Hdf5File::holds_float32(const std::string& dataset) const {
  const Handle type = own(H5Dget_type(open_dataset(dataset)), "read " + dataset);
  return H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
}

void Hdf5File::read(const std::string& dataset, const Shape& start, const Shape& count, Element element,
                    void* values) const {
  const std::string action = "read " + dataset;
  const Handle data = open_dataset(dataset);
  const Handle stored = own(H5Dget_space(data), action);
  if (H5Sget_simple_extent_ndims(stored) != std::ssize(start)) {
    throw RunError(fmt::format("{}: {} should have {} dimensions", path_.string(), dataset, start.size()));
  }
  if (!start.empty()) {
    check(H5Sselect_hyperslab(stored, H5S_SELECT_SET, as_sizes(start).data(), nullptr, as_sizes(count).data(), nullptr),
          action);
  }
  check(H5Dread(data, type_of(element), space_of(count), stored, H5P_DEFAULT, values), action);
}

}  // namespace dashi
