#include "gpu/shader.h"

#include <algorithm>

namespace sessile::gpu {

const char* wgsl_type(DType dtype) {
  switch (dtype) {
    case kFloat32:
      return "f32";
    case kInt32:
      return "i32";
    case kUint32:
      return "u32";
    case kBool:
      return "bool";
    default:
      fail(ErrorKind::kInternal, "WGSL has no {}", dtype);
  }
}

std::string Shader::parameter(int64_t value) {
  const size_t index = parameters_.size();
  parameters_.push_back(static_cast<int32_t>(value));
  return format("parameters[{}][{}]", index / 4, index % 4);
}

// Every buffer is an array of words, so that one binding serves all the tensors in it, whatever their dtypes.
std::string Shader::element(const ir::Access& access, const std::string& index, bool is_written) {
  const Place& place = places_[access.buffer];
  auto binding = std::ranges::find(bindings_, place.slot, &Binding::slot);
  if (binding == bindings_.end()) binding = bindings_.insert(binding, {place.slot, false});
  binding->is_written |= is_written;
  return format("buffer{}[{} + {}]", binding - bindings_.begin(), parameter(place.offset + access.offset), index);
}

std::string Shader::load(const ir::Access& access, const std::string& index) {
  if (access.buffer == ir::kPositions) return format("({} + {})", parameter(access.offset), index);
  const std::string word = element(access, index, false);
  return access.dtype == kBool ? format("({} != 0u)", word) : format("bitcast<{}>({})", wgsl_type(access.dtype), word);
}

std::string Shader::store(const ir::Access& access, const std::string& index, const std::string& value) {
  return format("{} = {}({});\n", element(access, index, true), access.dtype == kBool ? "u32" : "bitcast<u32>", value);
}

Dispatch Shader::for_groups(int64_t workgroups, const std::string& body) {
  const std::string count = parameter(workgroups);
  parameters_.resize((parameters_.size() + 3) / 4 * 4);
  Dispatch dispatch{.parameters = parameters_, .workgroups = workgroups};
  dispatch.wgsl = format("@group(0) @binding(0) var<uniform> parameters: array<vec4i, {}>;\n", parameters_.size() / 4);
  for (const auto [slot, is_written] : bindings_) {
    const size_t index = dispatch.slots.size();
    dispatch.wgsl += format("@group(0) @binding({}) var<storage, {}> buffer{}: array<u32>;\n", index + 1,
                            is_written ? "read_write" : "read", index);
    dispatch.slots.push_back(slot);
  }
  // A second dimension takes over where the first reaches its limit.
  dispatch.wgsl += declarations_ + format(R"(
@compute @workgroup_size({})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) local: u32) {
let group = i32(id.y * grid.x + id.x);
let thread = i32(local);
if (group >= {}) { return; }
{}}
)",
                                          kThreads, count, body);
  dispatch.wgsl += library_for(dispatch.wgsl);
  return dispatch;
}

Dispatch Shader::for_items(int64_t count, const std::string& body) {
  const std::string head =
      format("let item = group * {} + thread;\nif (item >= {}) { return; }\n", kThreads, parameter(count));
  return for_groups((count + kThreads - 1) / kThreads, head + body);
}

std::string unravel(Shader& shader, const std::string& index, const std::vector<std::string>& names,
                    const Dims& extents) {
  std::string text;
  std::string rest = index;
  for (size_t axis = names.size(); axis-- > 1;) {
    const std::string extent = shader.parameter(extents[axis]);
    text +=
        format("let {} = {} % {};\nlet before_{} = {} / {};\n", names[axis], rest, extent, names[axis], rest, extent);
    rest = "before_" + names[axis];
  }
  return names.empty() ? text : text + format("let {} = {};\n", names[0], rest);
}

void declare_window(Shader& shader, const ir::Window& window) {
  for (const auto& [name, axis] : {std::pair("rows", window.rows), std::pair("columns", window.columns)}) {
    const std::pair<const char*, int64_t> fields[] = {{"input", axis.input},       {"output", axis.output},
                                                      {"size", axis.size},         {"stride", axis.stride},
                                                      {"dilation", axis.dilation}, {"padding", axis.padding}};
    for (const auto& [field, value] : fields)
      shader.declare(format("fn {}_{}() -> i32 { return {}; }\n", name, field, shader.parameter(value)));
    // Each gives -1 where the window hangs over the edge, or skips the element.
    const char* const kMappings = R"(
fn @_to_input(output: i32, tap: i32) -> i32 {
  let input = output * @_stride() + tap * @_dilation() - @_padding();
  return select(-1, input, input >= 0 && input < @_input());
}
fn @_to_output(input: i32, tap: i32) -> i32 {
  let reach = input + @_padding() - tap * @_dilation();
  let output = reach / @_stride();
  return select(-1, output, reach >= 0 && reach % @_stride() == 0 && output < @_output());
}
)";
    std::vector<std::string> parts;
    for (const std::string_view part : split(kMappings, '@')) parts.emplace_back(part);
    shader.declare(join(parts, name));
  }
  shader.declare(R"(
fn input_pixel(image: i32, row: i32, column: i32) -> i32 { return (image * rows_input() + row) * columns_input() + column; }
fn output_pixel(image: i32, row: i32, column: i32) -> i32 { return (image * rows_output() + row) * columns_output() + column; }
)");
}

}  // namespace sessile::gpu
