// Base64 in its web-safe alphabet, which is the one that TensorFlow uses.
#include "ops/strings/each_string.h"

namespace sessile {
namespace {

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

std::string encode(Compute& x, const std::string& bytes) {
  std::string text;
  uint32_t bits = 0;
  int count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<uint8_t>(byte);
    for (count += 8; count >= 6; count -= 6) text += kAlphabet[(bits >> (count - 6)) & 63];
  }
  if (count > 0) text += kAlphabet[(bits << (6 - count)) & 63];
  if (x.attr("pad").as_bool()) text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

std::string decode(Compute& /*x*/, const std::string& padded) {
  std::string_view text = padded;
  for (int i = 0; i < 2 && padded.size() % 4 == 0 && text.ends_with('='); ++i) text.remove_suffix(1);
  require(text.size() % 4 != 1, "base64 cannot have a length of {}", text.size());
  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t digit = kAlphabet.find(text[i]);
    require(digit != std::string_view::npos, "character {} is not web-safe base64, which has - and _ for + and /", i);
    bits = bits << 6 | static_cast<uint32_t>(digit);
    for (count += 6; count >= 8; count -= 8) bytes += static_cast<char>(bits >> (count - 8));
  }
  return bytes;
}

constexpr OpDef kOps[] = {
    {.signature = "EncodeBase64(input: string) -> string; pad = false",
     .api = "io.encodeBase64|encodeBase64(input, pad = false, name?)",
     .doc = "Encodes each string in web-safe base64.",
     .shape = same_shape,
     .compute = [](Compute& x) { return each_string(x, encode); },
     .gradient = no_gradient},
    {.signature = "DecodeBase64(input: string) -> string",
     .api = "io.decodeBase64|decodeBase64(input, name?)",
     .doc = "Decodes web-safe base64, padded or not.",
     .shape = same_shape,
     .compute = [](Compute& x) { return each_string(x, decode); },
     .gradient = no_gradient},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile
