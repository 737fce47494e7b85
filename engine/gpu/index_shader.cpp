// Gather and scatter.
#include "gpu/shader.h"

namespace sessile::gpu {

Dispatch gather_shader(Shader shader, const ir::Kernel& kernel) {
  const auto [outer, rows, inner, count] = std::get<ir::Gather>(kernel.work);
  const std::string row_count = shader.parameter(rows);
  const std::string index = format("(outer * {} + row) * {} + inner", row_count, shader.parameter(inner));
  std::string body = unravel(shader, "item", {"outer", "choice", "inner"}, {outer, count, inner});
  body += format("let row = {};\n", shader.load(kernel.inputs[1], "choice"));
  body += format("var result = {}();\nif (row >= 0 && row < {}) { result = {}; }\n", wgsl_type(kernel.outputs[0].dtype),
                 row_count, shader.load(kernel.inputs[0], index));
  body += shader.store(kernel.outputs[0], "item", "result");
  return shader.for_items(outer * count * inner, body);
}

// WGSL has no atomic floats, and their order would not be fixed. So one thread applies all the updates of an element,
// in order: the thread of its row if rows are few, or else the thread of the first update that names the row.
Dispatch scatter_shader(Shader shader, const ir::Kernel& kernel) {
  const auto [combine, rows, inner, count] = std::get<ir::Scatter>(kernel.work);
  const ir::Access& table = kernel.outputs[0];
  const std::string width = shader.parameter(inner);
  shader.declare(format("fn row_of(update: i32) -> i32 { return {}; }\n", shader.load(kernel.inputs[1], "update")));

  std::string body = unravel(shader, "item", {"owner", "inner"}, {0, inner});
  if (rows <= count) {
    body += "let row = owner;\nlet first = 0;\n";
  } else {
    body += format(R"(let row = row_of(owner);
let first = owner;
if (row < 0 || row >= {}) { return; }
for (var update = 0; update < first; update++) { if (row_of(update) == row) { return; } }
)",
                   shader.parameter(rows));
  }
  const std::string place = format("row * {} + inner", width);
  const std::string update = shader.load(kernel.inputs[2], format("update * {} + inner", width));
  body += format("var result = {};\n", shader.load(table, place));
  body += format("for (var update = first; update < {}; update++) {\nif (row_of(update) == row) { result = {}; }\n}\n",
                 shader.parameter(count), combined(combine, table.dtype, "result", update));
  body += shader.store(table, place, "result");
  return shader.for_items(std::min(rows, count) * inner, body);
}

}  // namespace sessile::gpu
