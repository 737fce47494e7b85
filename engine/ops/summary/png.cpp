#include "ops/summary/png.h"

#include "core/wire.h"

namespace sessile {
namespace {

std::string big_endian(uint64_t number) {
  std::string bytes;
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

uint32_t crc32(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320U);
  }
  return ~crc;
}

uint32_t adler32(std::string_view bytes) {
  constexpr uint32_t kModulus = 65521;
  uint32_t low = 1;
  uint32_t high = 0;
  for (const char byte : bytes) {
    low = (low + static_cast<uint8_t>(byte)) % kModulus;
    high = (high + low) % kModulus;
  }
  return high << 16 | low;
}

// A zlib stream of stored blocks.
std::string stored(std::string_view bytes) {
  constexpr size_t kMaxBlock = 0xFFFF;
  std::string stream = "\x78\x01";
  for (size_t start = 0; start < bytes.size(); start += kMaxBlock) {
    const std::string_view block = bytes.substr(start, kMaxBlock);
    stream += static_cast<char>(start + block.size() == bytes.size());
    wire::append_fixed(stream, block.size(), 2);
    wire::append_fixed(stream, ~block.size(), 2);
    stream += block;
  }
  return stream + big_endian(adler32(bytes));
}

std::string chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(crc32(body));
}

}  // namespace

std::string encode_png(const Tensor& pixels) {
  constexpr char kColourTypes[] = {0, 4, 2, 6};
  constexpr char kBitDepth = 8;
  const std::string header = big_endian(pixels.dim(1)) + big_endian(pixels.dim(0)) +
                             std::string{kBitDepth, kColourTypes[pixels.dim(2) - 1], 0, 0, 0};
  const int64_t width = pixels.dim(1) * pixels.dim(2);
  std::string lines;
  for (int64_t row = 0; row < pixels.dim(0); ++row) {
    lines += '\0';  // No filter.
    lines.append(pixels.data<char>() + row * width, width);
  }
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunk("IDAT", stored(lines)) + chunk("IEND", "");
}

}  // namespace sessile
