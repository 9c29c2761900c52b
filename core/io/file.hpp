// Files that survive a crash. Every failure is a RunError that names the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace dashi {

class File {
 public:
  /// Opens for writing, and creates the file if there is none. Keeps what is in it.
  explicit File(std::filesystem::path path);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void write_at(std::int64_t offset, std::span<const std::byte> bytes) const;
  void write_at(std::int64_t offset, std::string_view text) const { write_at(offset, std::as_bytes(std::span(text))); }
  void resize(std::int64_t bytes) const;
  /// Lets the disk start on this range while the caller prepares more.
  void start_flush(std::int64_t offset, std::int64_t bytes) const;
  /// Returns once everything written is on the disk.
  void flush() const;

  enum class Lock : std::uint8_t { taken, held_by_another, unsupported };
  /// The lock lasts until this object or its process ends.
  Lock try_lock() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// The name under which `path` is written until it is whole.
std::filesystem::path partial_name(const std::filesystem::path& path);

/// Renames the flushed partial file to `path`, in one step, and flushes the folder.
void publish(const std::filesystem::path& path);

/// Replaces `path` with `text`, wholly or not at all.
void write_whole(const std::filesystem::path& path, std::string_view text);

/// `path`, or else NAME.2.EXTENSION, NAME.3.EXTENSION and so on: the first that does not exist.
std::filesystem::path unused_name(const std::filesystem::path& path);

/// Gets a file out of the way without losing it, by adding `suffix` to its name. Returns the new name.
std::filesystem::path set_aside(const std::filesystem::path& path, std::string_view suffix);

}  // namespace dashi
