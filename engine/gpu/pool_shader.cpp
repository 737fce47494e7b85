// Pooling. A gradient gathers from the windows that hold its pixel, so no two threads write to one place.
#include "gpu/shader.h"

namespace sessile::gpu {
namespace {

using Pass = ir::Pool::Pass;

// Runs `body` at each `y` and `x` that `mapping` gives for the taps of the window at `row` and `column`.
std::string for_taps(const char* mapping, const std::string& body) {
  return format(R"(for (var tap_row = 0; tap_row < rows_size(); tap_row++) {
for (var tap_column = 0; tap_column < columns_size(); tap_column++) {
let y = rows_to_{}(row, tap_row);
let x = columns_to_{}(column, tap_column);
if (y < 0 || x < 0) { continue; }
{}}
}
)",
                mapping, mapping, body);
}

void declare_find_maximum(Shader& shader, const ir::Access& image) {
  const std::string compare = format(R"(let index = input_pixel(image, y, x) * channels() + channel;
let value = {};
if (found < 0 || value > greatest || is_nan(f32(value))) { found = index; greatest = value; }
)",
                                     shader.load(image, "index"));
  shader.declare(
      format("fn find_maximum(image: i32, row: i32, column: i32, channel: i32) -> i32 {\n"
             "var found = -1;\nvar greatest = {}();\n{}return found;\n}\n",
             wgsl_type(image.dtype), for_taps("input", compare)));
}

std::string value_code(Shader& shader, const ir::Kernel& kernel, Pass pass) {
  const ir::Access& last = kernel.inputs.back();
  const char* const type = wgsl_type(last.dtype);
  const char* const in_window = "output_pixel(image, y, x) * channels() + channel";
  if (pass == Pass::kAverage || pass == Pass::kAverageGradient) {
    shader.declare(format("fn window_size(row: i32, column: i32) -> {} {\nvar size = {}();\n{}return size;\n}\n", type,
                          type, for_taps("input", "size += 1;\n")));
  } else {
    declare_find_maximum(shader, kernel.inputs[0]);
  }
  switch (pass) {
    case Pass::kMaxGradient:
      return for_taps("output", format("if (find_maximum(image, y, x, channel) == item) { result += {}; }\n",
                                       shader.load(last, in_window)));
    case Pass::kAverageGradient:
      return for_taps("output", format("result += {} / window_size(y, x);\n", shader.load(last, in_window)));
    case Pass::kAverage:
      return for_taps("input",
                      format("result += {};\n", shader.load(last, "input_pixel(image, y, x) * channels() + channel"))) +
             "result /= window_size(row, column);\n";
    default:
      return format("let found = find_maximum(image, row, column, channel);\nif (found >= 0) { result = {}; }\n",
                    shader.load(last, "found"));
  }
}

}  // namespace

Dispatch pool_shader(Shader shader, const ir::Kernel& kernel) {
  const auto& [pass, window, channels] = std::get<ir::Pool>(kernel.work);
  declare_window(shader, window);
  shader.declare(format("fn channels() -> i32 { return {}; }\n", shader.parameter(channels)));
  const bool gives_image = pass == Pass::kMaxGradient || pass == Pass::kAverageGradient;
  const Dims dims{window.batch, gives_image ? window.rows.input : window.rows.output,
                  gives_image ? window.columns.input : window.columns.output, channels};

  std::string body = unravel(shader, "item", {"image", "row", "column", "channel"}, dims);
  body += format("var result = {}();\n", wgsl_type(kernel.outputs[0].dtype));
  body += value_code(shader, kernel, pass);
  body += shader.store(kernel.outputs[0], "item", "result");
  return shader.for_items(element_count(dims), body);
}

}  // namespace sessile::gpu
