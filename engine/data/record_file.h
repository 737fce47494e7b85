// Reading a file a record at a time, with only a window of it in memory.
#pragma once

#include <string>

#include "core/tensor.h"
#include "formats/io/host_files.h"

namespace sessile::data {

// What Windows programs put before UTF-8. As in TensorFlow, it stays in the first line.
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct RecordFormat {
  enum class Kind : uint8_t { kName, kWholeFile, kLines, kFixedLength, kTfRecords };

  Kind kind;
  int64_t header = 0;  // In lines or in bytes.
  int64_t record_bytes = 0;
  int64_t footer_bytes = 0;
  int64_t hop_bytes = 0;
};

// An UnimplementedError unless it is null or empty.
void refuse_compression(const Value& compression);

class RecordFile {
 public:
  // `files` is a Map, or null for the disk.
  RecordFile(const Value& files, std::string path, const RecordFormat& format);

  // A string that knows its origin, or an empty handle at the end. A damaged file is a DataLossError.
  Tensor next();

  // What TensorFlow's readers call the last record.
  std::string key() const;

  // What lies between the header and the footer.
  int64_t body_bytes() const { return size_ - format_.header - format_.footer_bytes; }

 private:
  std::string_view peek(int64_t count);
  bool read_line(std::string& record);
  bool read_fixed(std::string& record);
  bool read_framed(std::string& record);

  formats::HostFiles files_;
  std::string path_;
  RecordFormat format_;
  int64_t size_ = 0;
  int64_t position_ = 0;
  int64_t record_start_ = 0;
  int64_t count_ = 0;  // Of the records so far, and the lines of the header.
  std::string window_;
  int64_t window_start_ = 0;
};

}  // namespace sessile::data
