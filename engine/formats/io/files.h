// Where files are kept: the disk in Node, or a Map of names to bytes anywhere.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace sessile::formats {

// Large contents cross to and from the host in blocks of this size, since each is copied on its way.
inline constexpr int64_t kBlockBytes = 4 << 20;

// A failure is an Error that names the file.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual int64_t size(const std::string& path) = 0;                     // -1 unless it is a file.
  virtual std::vector<std::string> list(const std::string& folder) = 0;  // The names in it; none if it is absent.

  // Fewer bytes when the file ends first.
  virtual std::string read(const std::string& path, int64_t offset, int64_t count) = 0;

  // Makes the file and its folders if they are absent.
  virtual void append(const std::string& path, std::string_view bytes) = 0;

  // Waits until its contents would survive a loss of power.
  virtual void flush(const std::string& path) = 0;

  // Replaces `to` in one step.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  virtual void remove(const std::string& path) = 0;  // It may be absent.

  // The one spelling that all spellings of a path share, whether or not the file is there. Only '/' separates its
  // folders.
  virtual std::string locate(const std::string& path) { return path; }

  bool exists(const std::string& path) { return size(path) >= 0; }
  int64_t checked_size(const std::string& path);  // A NotFoundError when it is absent.
  std::string read_all(const std::string& path);

  // The checked encoding of the message in a binary or text file.
  std::string read_message(const std::string& path, std::string_view type);

  // Leaves either the old file or the whole new one.
  void replace(const std::string& path, std::string_view bytes);
};

// Files that are written beside their places and moved there together, so that a full disk harms nothing.
class StagedFiles {
 public:
  explicit StagedFiles(FileSystem& files) : files_(files) {}
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();  // Removes whatever is still staged.

  static std::string staged_path(const std::string& path) { return path + ".tmp"; }

  void append(const std::string& path, std::string_view bytes);

  void flush(const std::string& path) { files_.flush(staged_path(path)); }

  // Leaves a staged file where it is from now on, for the caller to move.
  void release(const std::string& path);

  // In the order in which they were begun.
  void commit();

  FileSystem& files() const { return files_; }

 private:
  FileSystem& files_;
  std::vector<std::string> paths_;
};

// Only '/' separates folders here. Whether a backslash does is for `locate` to say.
std::string join_path(std::string_view folder, std::string_view name);
std::string folder_of(std::string_view path);  // Empty for a bare name.
std::string base_name(std::string_view path);

// On any system, since files travel.
bool is_absolute(std::string_view path);
std::string with_slashes(std::string_view path);  // In place of backslashes.

// Whether a path that a file holds stays inside the folder that it is relative to.
bool stays_inside(std::string_view path);

// As `parse_message`, with errors that name `source`.
std::string parse_file(std::string_view type, std::string_view contents, std::string_view source);

// Throws `error` again as the fault of a file, or of whatever else `source` names.
[[noreturn]] void blame_file(std::string_view source, Error error);

double seconds_since_epoch();

}  // namespace sessile::formats
