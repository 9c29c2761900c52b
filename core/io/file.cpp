#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/file.hpp>

namespace dashi {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const char* action) {
  const int cause = errno;
  throw RunError(fmt::format("{}: cannot {}: {}", path.string(), action, std::strerror(cause)));
}

}  // namespace

File::File(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(path_, "open for writing");
}

File::~File() { close(descriptor_); }

void File::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) fail(path_, "write");
    offset += written;
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void File::resize(std::int64_t bytes) const {
  if (ftruncate(descriptor_, bytes) != 0) fail(path_, "write");
}

void File::start_flush(std::int64_t offset, std::int64_t bytes) const {
  sync_file_range(descriptor_, offset, bytes, SYNC_FILE_RANGE_WRITE);
}

void File::flush() const {
  if (fdatasync(descriptor_) != 0) fail(path_, "write");
}

File::Lock File::try_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK ? Lock::held_by_another : Lock::unsupported;
}

fs::path partial_name(const fs::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".partial");
}

void publish(const fs::path& path) {
  if (std::rename(partial_name(path).c_str(), path.c_str()) != 0) fail(path, "write");
  // Not every file system can flush a folder; the file itself is safe either way.
  const int folder = open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void write_whole(const fs::path& path, std::string_view text) {
  const File file(partial_name(path));
  file.write_at(0, text);
  file.resize(std::ssize(text));
  file.flush();
  publish(path);
}

fs::path unused_name(const fs::path& path) {
  fs::path name = path;
  for (int copy = 2; fs::exists(name); ++copy) {
    name.replace_filename(fmt::format("{}.{}{}", path.stem().string(), copy, path.extension().string()));
  }
  return name;
}

fs::path set_aside(const fs::path& path, std::string_view suffix) {
  fs::path name = unused_name(fs::path(path) += suffix);
  if (std::rename(path.c_str(), name.c_str()) != 0) fail(path, "rename");
  return name;
}

}  // namespace dashi
