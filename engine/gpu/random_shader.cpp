// The Philox stream. A thread makes four numbers, from the blocks that the CPU would use for them.
#include "gpu/shader.h"

namespace sessile::gpu {
namespace {

using Distribution = ir::Random::Distribution;

constexpr const char* kPhilox = R"(
fn philox(skipped_low: u32, skipped_high: u32) -> vec4u {
  var key = vec2u(state(0), state(1));
  var block = vec4u(state(2) + skipped_low, state(3) + skipped_high, state(4), state(5));
  block.y += u32(block.x < skipped_low);
  for (var step = 0; step < 10; step++) {
    block = vec4u(high_product(0xcd9e8d57, block.z) ^ block.y ^ key.x, 0xcd9e8d57 * block.z,
                  high_product(0xd2511f53, block.x) ^ block.w ^ key.y, 0xd2511f53 * block.x);
    key += vec2u(0x9e3779b9, 0xbb67ae85);
  }
  return block;
}
fn uniforms(block: vec4u) -> vec4f { return bitcast<vec4f>((block & vec4u(0x7fffff)) | vec4u(0x3f800000)) - 1; }
)";

constexpr const char* kBoxMuller = R"(
fn normal_pair(u: vec2f) -> vec2f { return sqrt(-2 * log_of(max(u.x, 1e-7))) * sin_cos_of(6.283185307 * u.y); }
fn normals(block: vec4u) -> vec4f { let u = uniforms(block); return vec4f(normal_pair(u.xy), normal_pair(u.zw)); }
)";

// Each group of four has 256 blocks set aside, to draw from until enough are within two deviations.
constexpr const char* kRejection = R"(var numbers = vec4f();
var filled = 0;
for (var block = 0u; filled < 4 && block < 256; block++) {
  let drawn = normals(philox((u32(item) << 8) + block, u32(item) >> 24));
  for (var i = 0; i < 4 && filled < 4; i++) {
    if (abs(drawn[i]) < 2) { numbers[filled] = drawn[i]; filled++; }
  }
}
)";

const char* numbers_code(Distribution distribution) {
  switch (distribution) {
    case Distribution::kBits:
      return "let numbers = philox(u32(item), 0);\n";
    case Distribution::kUniform:
      return "let numbers = uniforms(philox(u32(item), 0));\n";
    case Distribution::kNormal:
      return "let numbers = normals(philox(u32(item), 0));\n";
    default:
      return kRejection;
  }
}

}  // namespace

Dispatch random_shader(Shader shader, const ir::Kernel& kernel) {
  const auto [distribution, count] = std::get<ir::Random>(kernel.work);
  shader.declare(
      format("fn state(word: i32) -> u32 { return bitcast<u32>({}); }\n", shader.load(kernel.inputs[0], "word")));
  shader.declare(kPhilox);
  if (distribution >= Distribution::kNormal) shader.declare(kBoxMuller);
  std::string body = numbers_code(distribution);
  body += format("for (var i = 0; i < 4 && 4 * item + i < {}; i++) {\n", shader.parameter(count));
  body += shader.store(kernel.outputs[0], "4 * item + i", "numbers[i]") + "}\n";
  return shader.for_items((count + 3) / 4, body);
}

}  // namespace sessile::gpu
