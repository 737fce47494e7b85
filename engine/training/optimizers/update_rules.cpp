// The ops that apply a gradient. Each rule is written once, and comes as ApplyMomentum, ResourceApplyMomentum,
// SparseApplyMomentum and ResourceSparseApplyMomentum do.
#include <algorithm>
#include <unordered_map>

#include "ops/array/indices.h"
#include "ops/registry.h"
#include "variables/state_ops.h"

namespace sessile {
namespace {

int input_index(const Node& node, std::string_view name) {
  const std::vector<ArgSpec>& inputs = node.op->inputs;
  const auto found = std::ranges::find(inputs, name, &ArgSpec::name);
  return found == inputs.end() ? -1 : static_cast<int>(found - inputs.begin());
}

// The inputs of one update by name. In a sparse update, the variable and its slots are only the rows that change.
struct Step {
  Array operator[](std::string_view name) const { return inputs[input_index(node, name)]; }
  bool has(std::string_view name) const { return input_index(node, name) >= 0; }
  bool flag(std::string_view attr) const { return node.attr(attr).as_bool(); }
  Array grad() const { return (*this)[has("grad") ? "grad" : "delta"]; }

  const Node& node;
  Arrays inputs;
};

// `x`, moved towards zero by at most `amount`.
Array shrink(Array x, Array amount) { return x - min(max(x, -amount), amount); }

// A slot that gets no gradient decays until it sticks among the subnormal numbers, where arithmetic is many times
// slower. TensorFlow's kernels flush those to zero too.
Array flush(Array x) {
  if (!is_floating(x.dtype())) return x;
  return select(abs(x) < (x.dtype() == kFloat32 ? 0x1p-126 : 0x1p-1022), 0, x);
}

// An exponential moving average after one more sample.
Array blend(Array average, Array sample, Array decay) { return flush(average + (sample - average) * (1 - decay)); }

Array proximal_step(const Step& s, Array rate) {
  return shrink(s["var"] - s.grad() * rate, rate * max(s["l1"], 0)) / (1 + s["l2"] * rate);
}

// Each rule gives the new variable and then the new slots.

Arrays gradient_descent(const Step& s) { return {s["var"] - s.grad() * s["alpha"]}; }

Arrays proximal_gradient_descent(const Step& s) { return {proximal_step(s, s["alpha"])}; }

Arrays momentum(const Step& s) {
  const Array velocity = flush(s["accum"] * s["momentum"] + s.grad());
  const Array direction = s.flag("use_nesterov") ? s.grad() + velocity * s["momentum"] : velocity;
  return {s["var"] - direction * s["lr"], velocity};
}

Arrays adagrad(const Step& s) {
  const Array squares = s.flag("update_slots") ? s["accum"] + s.grad() * s.grad() : s["accum"];
  const Array scale = s.has("epsilon") ? sqrt(squares) + s["epsilon"] : sqrt(squares);
  return {s["var"] - s.grad() * s["lr"] / scale, squares};
}

Arrays proximal_adagrad(const Step& s) {
  const Array squares = s["accum"] + s.grad() * s.grad();
  return {proximal_step(s, s["lr"] / sqrt(squares)), squares};
}

Arrays adagrad_dual_averaging(const Step& s) {
  const Array total = s["gradient_accumulator"] + s.grad();
  const Array squares = s["gradient_squared_accumulator"] + s.grad() * s.grad();
  const Array count = cast(s["global_step"], total.dtype());
  const Array pull = shrink(total, count * max(s["l1"], 0));
  return {-s["lr"] * pull / (s["l2"] * count * s["lr"] + sqrt(squares)), total, squares};
}

Arrays adadelta(const Step& s) {
  const Array squares = blend(s["accum"], s.grad() * s.grad(), s["rho"]);
  const Array change = sqrt(s["accum_update"] + s["epsilon"]) / sqrt(squares + s["epsilon"]) * s.grad();
  return {s["var"] - change * s["lr"], squares, blend(s["accum_update"], change * change, s["rho"])};
}

Arrays adam(const Step& s) {
  const Array rate = s["lr"] * sqrt(1 - s["beta2_power"]) / (1 - s["beta1_power"]);
  const Array mean = blend(s["m"], s.grad(), s["beta1"]);
  const Array squares = blend(s["v"], s.grad() * s.grad(), s["beta2"]);
  const Array direction = s.flag("use_nesterov") ? blend(mean, s.grad(), s["beta1"]) : mean;
  return {s["var"] - direction * rate / (sqrt(squares) + s["epsilon"]), mean, squares};
}

Array rms_velocity(const Step& s, Array variance) {
  return flush(s["mom"] * s["momentum"] + s.grad() * s["lr"] / sqrt(variance + s["epsilon"]));
}

Arrays rms_prop(const Step& s) {
  const Array squares = blend(s["ms"], s.grad() * s.grad(), s["rho"]);
  const Array velocity = rms_velocity(s, squares);
  return {s["var"] - velocity, squares, velocity};
}

Arrays centered_rms_prop(const Step& s) {
  const Array mean = blend(s["mg"], s.grad(), s["rho"]);
  const Array squares = blend(s["ms"], s.grad() * s.grad(), s["rho"]);
  const Array velocity = rms_velocity(s, squares - mean * mean);
  return {s["var"] - velocity, mean, squares, velocity};
}

Arrays ftrl(const Step& s) {
  const Tensor power = s["lr_power"].known();
  const auto scale_of = [&](Array squares) {
    return power && power.number() == -0.5 ? sqrt(squares) : map(ir::Primitive::kPow, squares, -s["lr_power"]);
  };
  // The linear slot may be kept times the rate, so that a rate of zero is harmless.
  const bool is_scaled = s.flag("multiply_linear_by_lr");
  const auto times_rate = [&](Array x) { return is_scaled ? x * s["lr"] : x; };
  const auto over_rate = [&](Array x) { return is_scaled ? x : x / s["lr"]; };

  const Array squares = s["accum"] + s.grad() * s.grad();
  const Array scale = scale_of(squares);
  const Array grad = s.has("l2_shrinkage") ? s.grad() + 2 * s["l2_shrinkage"] * s["var"] : s.grad();
  const Array linear = s["linear"] + (times_rate(grad) - over_rate(scale - scale_of(s["accum"])) * s["var"]);
  const Array l1 = times_rate(s["l1"]);
  const Array weight = -shrink(linear, l1) / (over_rate(scale) + 2 * times_rate(s["l2"]));
  return {select(abs(linear) > l1, weight, 0), squares, linear};
}

struct Rule {
  std::string_view name;
  std::string_view state;   // The variable and its slots.
  std::string_view others;  // The remaining inputs. A sparse form has `indices` after the gradient.
  const char* attrs;
  Arrays (*apply)(const Step& s);
  bool has_sparse_form = true;
};

constexpr const char* kNesterov = ", use_nesterov = false";
constexpr const char* kUpdateSlots = ", update_slots = true";
constexpr const char* kScaledLinear = ", multiply_linear_by_lr = false";

constexpr Rule kRules[] = {
    {"GradientDescent", "var", "alpha delta", "", gradient_descent, false},
    {"ProximalGradientDescent", "var", "alpha l1 l2 delta", "", proximal_gradient_descent},
    {"Momentum", "var accum", "lr grad momentum", kNesterov, momentum},
    {"Adagrad", "var accum", "lr grad", kUpdateSlots, adagrad},
    {"AdagradV2", "var accum", "lr epsilon grad", kUpdateSlots, adagrad},
    {"ProximalAdagrad", "var accum", "lr l1 l2 grad", "", proximal_adagrad},
    {"AdagradDA", "var gradient_accumulator gradient_squared_accumulator", "grad lr l1 l2 global_step", "",
     adagrad_dual_averaging},
    {"Adadelta", "var accum accum_update", "lr rho epsilon grad", "", adadelta},
    {"Adam", "var m v", "beta1_power beta2_power lr beta1 beta2 epsilon grad", kNesterov, adam, false},
    {"RMSProp", "var ms mom", "lr rho momentum epsilon grad", "", rms_prop},
    {"CenteredRMSProp", "var mg ms mom", "lr rho momentum epsilon grad", "", centered_rms_prop},
    {"Ftrl", "var accum linear", "grad lr l1 l2 lr_power", kScaledLinear, ftrl},
    {"FtrlV2", "var accum linear", "grad lr l1 l2 l2_shrinkage lr_power", kScaledLinear, ftrl},
};

bool is_gradient(std::string_view input) { return input == "grad" || input == "delta"; }

// The positions in a sparse update's indices, in rounds within which no row repeats. An empty round stands for all.
// Optimizers take their rows from a Unique; any other indices have to be read, which costs a plan for each value.
std::vector<Dims> rounds_of(OpContext& c, int indices) {
  std::vector<Dims> rounds(1);
  const Output source = c.node().inputs[indices];
  if (source.node()->type == "Unique" && source.index() == 0) return rounds;

  const Dims rows = c.value(indices).ints();
  std::unordered_map<int64_t, int64_t> counts;
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    const int64_t round = counts[rows[i]]++;
    if (round == std::ssize(rounds)) rounds.emplace_back();
    rounds[round].push_back(i);
  }
  return rounds;
}

Shapes update_shape(OpContext& c) {
  const int indices = input_index(c.node(), "indices");
  Shape variable;
  for (int i = 0; i < c.input_count(); ++i) {
    const ArgSpec& input = c.node().op->inputs[i];
    Shape expected = Shape::scalar();
    if (input.is_assigned) {
      require_variable_dtype(c, i, c.attr("T").as_dtype());
      expected = variable;
    } else if (is_gradient(input.name)) {
      expected = indices >= 0 ? picked_rows_shape(c, indices) : variable;
    } else if (i == indices) {
      expected = Shape::of_rank(1);
    }
    require(c.shape(i).is_compatible(expected), "the input '{}' must have shape {}, but it has shape {}", input.name,
            expected, c.shape(i));
    if (input.is_assigned) variable = variable.merge(c.shape(i));
  }
  return written_shapes(c, variable);
}

// A row that repeats is updated once for each of its gradients, in their order.
Arrays updated_rows(Lowering& x, const Rule& rule, int indices) {
  const std::vector<Dims> rounds = rounds_of(x, indices);
  const int gradient = indices - 1;
  const Array all_rows = checked_indices(x, x[indices], x[0].dim(0));
  Arrays tables = x.inputs(0, static_cast<int>(split(rule.state, ' ').size()));
  Step step{x.node(), x.inputs()};
  for (const Dims& round : rounds) {
    const auto part_of = [&](Array all) {
      return round.empty() ? all : gather(all, constant(x.flow(), Tensor::of_ints(round)));
    };
    const Array rows = part_of(all_rows);
    step.inputs[gradient] = part_of(x[gradient]);
    for (size_t i = 0; i < tables.size(); ++i) step.inputs[i] = gather(tables[i], rows);
    const Arrays changed = rule.apply(step);
    for (size_t i = 0; i < tables.size(); ++i) tables[i] = scatter(ir::Combine::kReplace, tables[i], rows, changed[i]);
  }
  return tables;
}

Arrays lower_update(Lowering& x) {
  const Node& node = x.node();
  const std::string_view name = std::string_view(node.type).substr(node.type.find("Apply") + 5);
  const Rule& rule = *std::ranges::find(kRules, name, &Rule::name);
  const int indices = input_index(node, "indices");
  const Arrays state = indices >= 0 ? updated_rows(x, rule, indices) : rule.apply({node, x.inputs()});
  for (int i = 0; i < std::ssize(state); ++i) x.assign(i, state[i]);
  return {};
}

std::string signature(const Rule& rule, bool is_resource, bool is_sparse) {
  std::vector<std::string> inputs;
  for (const std::string_view name : split(rule.state, ' ')) {
    inputs.push_back(format("inout {}: {}", name, is_resource ? "resource" : "ref T"));
  }
  for (const std::string_view name : split(rule.others, ' ')) {
    inputs.push_back(format("{}: {}", name, name == "global_step" ? "int64" : "T"));
    if (is_sparse && is_gradient(name)) inputs.emplace_back("indices: Tindices");
  }
  return format("{}{}Apply{}({}){}; T: floating{}, use_locking = false{}", is_resource ? "Resource" : "",
                is_sparse ? "Sparse" : "", rule.name, join(inputs), is_resource ? "" : " -> ref T",
                is_sparse ? ", Tindices: index" : "", rule.attrs);
}

bool register_rules() {
  constexpr OpDef kUpdate{.stateful = true, .shape = update_shape, .lower = lower_update};
  for (const Rule& rule : kRules) {
    for (const bool is_resource : {false, true}) {
      register_op(signature(rule, is_resource, false), kUpdate);
      if (rule.has_sparse_form) register_op(signature(rule, is_resource, true), kUpdate);
    }
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = register_rules();

}  // namespace
}  // namespace sessile
