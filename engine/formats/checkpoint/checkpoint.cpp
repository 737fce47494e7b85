#include "formats/checkpoint/checkpoint.h"

#include <bit>

#include "core/half.h"
#include "formats/checkpoint/version1.h"
#include "formats/io/checksum.h"
#include "formats/proto/tensor_proto.h"

namespace sessile::formats {
namespace {

constexpr int kVersion = 1;
constexpr int kMaxShards = 99'999;
constexpr int64_t kWholeAxis = -1;

std::string index_path(const std::string& prefix) { return prefix + ".index"; }
std::string committed_index_path(const std::string& prefix) { return prefix + ".index.new"; }

std::string shard_path(const std::string& prefix, int64_t shard, int64_t count) {
  const auto padded = [](int64_t number) { return sessile::to_text(kMaxShards + 1 + number).substr(1); };
  return format("{}.data-{}-of-{}", prefix, padded(shard), padded(count));
}

// Removes the shards of a prefix, but for those of a checkpoint that has `kept_count` of them.
void remove_shards(FileSystem& files, const std::string& written, int64_t kept_count) {
  const std::string prefix = locate_prefix(files, written);
  const std::string folder = folder_of(prefix);
  const std::string start = base_name(prefix) + ".data-";
  const std::string kept = shard_path(base_name(prefix), 0, kept_count);
  const std::string_view kept_ending = std::string_view(kept).substr(kept.rfind("-of-"));
  for (const std::string& name : files.list(folder)) {
    const bool is_shard =
        name.starts_with(start) && name.size() == kept.size() && name.rfind("-of-") == kept.rfind("-of-");
    if (is_shard && !name.ends_with(kept_ending)) files.remove(join_path(folder, name));
  }
}

void place_committed_files(FileSystem& files, const std::string& prefix, int64_t shard_count) {
  for (int64_t shard = 0; shard < shard_count; ++shard) {
    const std::string path = shard_path(prefix, shard, shard_count);
    if (files.exists(StagedFiles::staged_path(path))) files.rename(StagedFiles::staged_path(path), path);
  }
  files.rename(committed_index_path(prefix), index_path(prefix));
  remove_shards(files, prefix, shard_count);
}

// A signed number whose bytes sort as it does: as many leading ones as it has bytes, flipped when it is negative.
void append_ordered(std::string& key, int64_t number) {
  const int length = std::bit_width(static_cast<uint64_t>(number < 0 ? ~number : number)) / 7 + 1;
  const uint64_t marked = number ^ (((uint64_t{1} << length) - 1) << (7 * length));
  for (int i = length - 1; i >= 0; --i) key += static_cast<char>(marked >> (8 * i));
}

// The key of one slice of a partitioned tensor. It starts with a zero byte, as no name does.
std::string slice_key(std::string_view name, const Dims& start, const Dims& length) {
  std::string key(1, '\0');
  for (const char letter : name) {
    key += letter;
    if (letter == '\0' || letter == '\xff') key += static_cast<char>(~letter);
  }
  key += {'\0', '\1', static_cast<char>(!start.empty())};
  if (!start.empty()) key += static_cast<char>(start.size());
  for (size_t axis = 0; axis < start.size(); ++axis) {
    append_ordered(key, start[axis]);
    append_ordered(key, length[axis]);
  }
  return key;
}

uint32_t extend_with_length(uint32_t crc, uint64_t length) {
  std::string fixed;
  wire::append_fixed(fixed, length, 4);
  return crc32c(fixed, crc);
}

// Strings are stored as their lengths, a checksum of those, and their bytes. Checksums take each length as 4 bytes.
std::string encode_strings(const Tensor& tensor, uint32_t& crc) {
  std::string bytes;
  for (const std::string& text : tensor.strings()) {
    wire::append_varint(bytes, text.size());
    crc = extend_with_length(crc, text.size());
  }
  const size_t lengths_end = bytes.size();
  wire::append_fixed(bytes, masked(crc), 4);
  for (const std::string& text : tensor.strings()) bytes += text;
  crc = crc32c(std::string_view(bytes).substr(lengths_end), crc);
  return bytes;
}

Tensor decode_strings(const Dims& dims, std::string_view bytes, uint32_t& crc) {
  std::string_view lengths = bytes;
  for (int64_t left = element_count(dims); left > 0; --left) crc = extend_with_length(crc, wire::take_varint(bytes));
  crc = crc32c(bytes, crc);
  wire::take_bytes(bytes, 4);
  Tensor tensor(kString, dims);
  for (std::string& text : tensor.strings()) text = wire::take_bytes(bytes, wire::take_varint(lengths));
  return tensor;
}

// Fills a tensor of numbers, and gives the checksum of what the file holds.
uint32_t read_elements(FileSystem& files, const std::string& path, int64_t offset, const Tensor& tensor) {
  uint32_t crc = 0;
  for (int64_t done = 0; done < tensor.byte_size(); done += kBlockBytes) {
    const std::string block = files.read(path, offset + done, std::min(kBlockBytes, tensor.byte_size() - done));
    crc = crc32c(block, crc);
    store_bytes(tensor, done, block);
  }
  return crc;
}

Draft entry_draft(DType dtype, const Dims& dims) {
  Draft entry("BundleEntry");
  entry.add("dtype", static_cast<int64_t>(dtype)).add("shape", write_shape(dims));
  return entry;
}

}  // namespace

CheckpointReader::CheckpointReader(FileSystem& files, std::string prefix)
    : files_(files),
      prefix_(std::move(prefix)),
      is_unfinished_(files.exists(committed_index_path(prefix_))),
      index_path_(is_unfinished_ ? committed_index_path(prefix_) : index_path(prefix_)) {
  if (!files.exists(index_path_) && open_version1()) return;
  const std::string contents = files.read_all(index_path_);
  try {
    index_ = read_table(contents);
    const Proto header("BundleHeader", index_[""]);
    shard_count_ = header["num_shards"].integer();
    if (shard_count_ < 1 || shard_count_ > kMaxShards) {
      fail(ErrorKind::kDataLoss, "it is not a V2 checkpoint: it claims {} shards", shard_count_);
    }
    if (header["is_big_endian"].integer() != 0 || header["version"]["min_consumer"].integer() > kVersion) {
      fail(ErrorKind::kUnimplemented, "it is big-endian, or of a newer format");
    }
    index_.erase("");
    for (const auto& [key, entry] : index_) Proto("BundleEntry", entry).validate();
  } catch (const Error& error) {
    blame_file(index_path_, error);
  }
}

bool CheckpointReader::open_version1() {
  for (const std::string& path : version1_files(files_, prefix_)) {
    const std::string contents = files_.read_all(path);
    try {
      index_version1(contents, index_);
    } catch (const Error& error) {
      blame_file(path, error);
    }
    is_version1_ = true;
    index_path_ = prefix_;
  }
  return is_version1_;
}

std::vector<std::string> CheckpointReader::names() const {
  std::vector<std::string> names;
  for (const auto& [key, entry] : index_) {
    if (key[0] != '\0') names.push_back(key);
  }
  return names;
}

bool CheckpointReader::has(const std::string& name) const { return index_.contains(name); }

Proto CheckpointReader::find(const std::string& name) const {
  const auto found = index_.find(name);
  if (found != index_.end()) return {"BundleEntry", found->second};
  fail(ErrorKind::kNotFound, "The checkpoint '{}' has no '{}'.{} `tf.train.listVariables` shows what it holds.",
       prefix_, name, did_you_mean(name, names()));
}

CheckpointReader::Entry CheckpointReader::describe(const std::string& name) const {
  if (opened_ && opened_->name == name) return opened_->entry;
  const Proto entry = find(name);
  try {
    opened_ = {.name = name, .entry = {read_dtype(entry["dtype"]), read_dims(entry["shape"])}};
    return opened_->entry;
  } catch (const Error& error) {
    blame_file(format("'{}' from {}", name, index_path_), error);
  }
}

std::string CheckpointReader::shard_of(const Proto& entry) const {
  const int64_t shard = entry["shard_id"].integer();
  if (shard < 0 || shard >= shard_count_) fail(ErrorKind::kDataLoss, "{} names no shard {}", index_path_, shard);
  const std::string path = shard_path(prefix_, shard, shard_count_);
  const std::string staged = StagedFiles::staged_path(path);
  return is_unfinished_ && files_.exists(staged) ? staged : path;
}

void CheckpointReader::list_pieces() const {
  const Dims& full = opened_->entry.dims;
  const Proto whole = find(opened_->name);
  std::vector<Piece> pieces;
  if (!whole["slices"]) pieces.push_back({Slice::whole(full), whole});
  for (const Proto& stored : whole.all("slices")) {
    Slice slice{.full = full};
    Dims lengths;
    for (const Proto& extent : stored.all("extent")) {
      const size_t axis = lengths.size();
      slice.start.push_back(extent["start"].integer());
      lengths.push_back(extent["length"] ? extent["length"].integer() : kWholeAxis);
      slice.size.push_back(lengths[axis] == kWholeAxis && axis < slice.full.size() ? slice.full[axis] : lengths[axis]);
    }
    slice.check();
    const auto found = index_.find(slice_key(opened_->name, slice.start, lengths));
    if (found != index_.end()) pieces.push_back({slice, {"BundleEntry", found->second}});
  }
  std::vector<Slice> slices;
  for (const Piece& piece : pieces) slices.push_back(piece.slice);
  opened_->pieces = std::move(pieces);
  opened_->index.emplace(slices);
}

// The stored slices that overlap `wanted`, the last first, once it is clear that they cover it.
std::vector<const CheckpointReader::Piece*> CheckpointReader::pieces_of(const Slice& wanted) const {
  if (!opened_->index) list_pieces();
  std::vector<const Piece*> pieces;
  int64_t missing = element_count(wanted.size);
  for (const size_t place : opened_->index->near(wanted)) {
    const Piece& piece = opened_->pieces[place];
    const int64_t common = element_count(piece.slice.intersect(wanted).size);
    if (common == 0) continue;
    missing -= common;
    if (missing < 0) fail(ErrorKind::kDataLoss, "its slices overlap");
    pieces.push_back(&piece);
  }
  if (missing > 0) fail(ErrorKind::kInvalidArgument, "only a part of it was saved, which lacks {} values", missing);
  return pieces;
}

Tensor CheckpointReader::read_piece(const std::string& name, const Piece& piece, DType dtype) const {
  if (is_version1_) {
    try {
      return tensor_of_values({"TensorProto", piece.entry.bytes()}, dtype, piece.slice.size);
    } catch (const Error& error) {
      blame_file(format("'{}' from {}", name, index_path_), error);
    }
  }
  const std::string path = shard_of(piece.entry);
  const int64_t file_size = files_.checked_size(path);
  try {
    const int64_t offset = piece.entry["offset"].integer();
    const int64_t size = piece.entry["size"].integer();
    if (size < 0 || size > file_size || offset < 0 || offset > file_size - size) {
      fail(ErrorKind::kDataLoss, "it is truncated: it has {} bytes, but the index expects {} at offset {}", file_size,
           size, offset);
    }
    checked_bytes(kUint8, {size});
    uint32_t crc = 0;
    const Dims& dims = piece.slice.size;
    Tensor tensor = dtype == kString ? decode_strings(dims, files_.read(path, offset, size), crc)
                                     : tensor_for_bytes(dtype, dims, size);
    if (dtype != kString) crc = read_elements(files_, path, offset, tensor);
    if (masked(crc) != piece.entry["crc32c"].integer()) {
      fail(ErrorKind::kDataLoss, "its checksum does not match, so it is corrupt or belongs to another index");
    }
    return tensor;
  } catch (const Error& error) {
    blame_file(format("'{}' from {}", name, path), error);
  }
}

Tensor CheckpointReader::read(const std::string& name) const { return read(name, Slice::whole(describe(name).dims)); }

Tensor CheckpointReader::read(const std::string& name, const Slice& slice) const {
  const Entry entry = describe(name);
  std::vector<const Piece*> pieces;
  try {
    if (!is_storable(entry.dtype) && !is_half(entry.dtype))
      fail(ErrorKind::kUnimplemented, "Sessile has no {} tensors", entry.dtype);
    if (entry.dims != slice.full) {
      fail(ErrorKind::kInvalidArgument, "its shape is {}, not {}", entry.dims, slice.full);
    }
    checked_bytes(entry.dtype, slice.size);
    pieces = pieces_of(slice);
  } catch (const Error& error) {
    blame_file(format("'{}' from {}", name, index_path_), error);
  }

  // The result takes its memory only after the files have proved to hold that much.
  Tensors parts;
  for (const Piece* piece : pieces)
    parts.push_back(piece == opened_->partly_used ? opened_->its_value : read_piece(name, *piece, entry.dtype));
  if (!pieces.empty() && pieces[0]->slice.intersect(slice).size != pieces[0]->slice.size) {
    opened_->partly_used = pieces[0];
    opened_->its_value = parts[0];
  }
  if (parts.size() == 1 && parts[0].dims() == slice.size) return parts[0];
  Tensor result(entry.dtype, slice.size);
  for (size_t i = 0; i < parts.size(); ++i) copy_overlap(parts[i], pieces[i]->slice, result, slice);
  return result;
}

void CheckpointReader::finish_save() const { place_committed_files(files_, prefix_, shard_count_); }

CheckpointWriter::CheckpointWriter(StagedFiles& staged, std::string prefix, int shard_count)
    : staged_(staged), prefix_(std::move(prefix)), shard_sizes_(shard_count) {
  if (staged.files().exists(committed_index_path(prefix_))) CheckpointReader(staged.files(), prefix_).finish_save();
  index_[""] = Draft("BundleHeader")
                   .add("num_shards", shard_count)
                   .add("version", Draft("VersionDef").add("producer", kVersion))
                   .take();
  for (int shard = 0; shard < shard_count; ++shard) staged.append(shard_path(prefix_, shard, shard_count), "");
}

void CheckpointWriter::add(const std::string& name, const Tensor& tensor, const Slice& slice, int shard) {
  const std::string key = slice.is_whole() ? name : slice_key(name, slice.start, slice.size);
  if (name.empty() || index_.contains(key)) {
    fail(ErrorKind::kInvalidArgument, "A checkpoint cannot hold two tensors called '{}'", name);
  }
  if (!slice.is_whole()) {
    std::string& whole = index_[name];
    if (whole.empty()) whole = entry_draft(tensor.dtype(), slice.full).take();
    Draft extents("Slice");
    for (size_t axis = 0; axis < slice.full.size(); ++axis) {
      extents.add("extent", Draft("Extent").add("start", slice.start[axis]).add("length", slice.size[axis]));
    }
    whole += Draft("BundleEntry").add("slices", extents).view();
  }

  const bool has_strings = tensor.dtype() == kString;
  uint32_t crc = has_strings ? 0 : crc32c(bytes_of(tensor));
  const std::string strings = has_strings ? encode_strings(tensor, crc) : "";
  const std::string_view bytes = has_strings ? strings : bytes_of(tensor);
  staged_.append(shard_path(prefix_, shard, std::ssize(shard_sizes_)), bytes);
  index_[key] = entry_draft(tensor.dtype(), tensor.dims())
                    .add("shard_id", shard)
                    .add("offset", shard_sizes_[shard])
                    .add("size", std::ssize(bytes))
                    .add("crc32c", masked(crc))
                    .take();
  shard_sizes_[shard] += std::ssize(bytes);
}

void CheckpointWriter::commit() {
  FileSystem& files = staged_.files();
  const int64_t shard_count = std::ssize(shard_sizes_);
  for (int64_t shard = 0; shard < shard_count; ++shard) staged_.flush(shard_path(prefix_, shard, shard_count));
  files.replace(committed_index_path(prefix_), write_table(index_));
  for (int64_t shard = 0; shard < shard_count; ++shard) staged_.release(shard_path(prefix_, shard, shard_count));
  place_committed_files(files, prefix_, shard_count);
  staged_.commit();
}

std::string locate_prefix(FileSystem& files, const std::string& prefix) {
  constexpr std::string_view kOfNoFile = ".data-";
  const std::string place = files.locate(prefix + std::string(kOfNoFile));
  return place.substr(0, place.size() - kOfNoFile.size());
}

bool checkpoint_exists(FileSystem& files, const std::string& prefix) {
  return files.exists(index_path(prefix)) || files.exists(committed_index_path(prefix)) ||
         !version1_files(files, prefix).empty();
}

void remove_checkpoint(FileSystem& files, const std::string& prefix, std::string_view meta_graph_suffix) {
  files.remove(committed_index_path(prefix));
  files.remove(index_path(prefix));
  files.remove(format("{}.{}", prefix, meta_graph_suffix));
  remove_shards(files, prefix, 0);
}

}  // namespace sessile::formats
