// Samples of classes, for losses that cannot afford to look at all of them.
#include <bit>
#include <cmath>
#include <unordered_map>

#include "ops/array/copies.h"
#include "ops/array/indices.h"
#include "ops/random/seeds.h"

namespace sessile {
namespace {

// TensorFlow sets aside this many Philox blocks for each candidate, since unique ones take several tries.
constexpr int64_t kBlocksPerCandidate = 512;

struct Distribution {
  int64_t (*draw)(cpu::Sampler& sampler, int64_t range);
  double (*probability)(int64_t id, int64_t range);
};

// Rejects the few words that would favour the small classes.
int64_t draw_uniform(cpu::Sampler& sampler, int64_t range) {
  const auto count = static_cast<uint64_t>(range);
  const uint64_t least = std::has_single_bit(count) ? 0 : UINT64_MAX % count + 1;
  while (true) {
    const uint64_t low = sampler.word();
    const uint64_t bits = low | uint64_t{sampler.word()} << 32;
    if (bits >= least) return static_cast<int64_t>(bits % count);
  }
}

int64_t draw_log_uniform(cpu::Sampler& sampler, int64_t range) {
  return (static_cast<int64_t>(std::exp(sampler.uniform(kFloat64) * std::log1p(range))) - 1) % range;
}

constexpr Distribution kUniform{draw_uniform, [](int64_t, int64_t range) { return 1 / static_cast<double>(range); }};
constexpr Distribution kLogUniform{draw_log_uniform, [](int64_t id, int64_t range) {
                                     return std::log1p(1 / (static_cast<double>(id) + 1)) / std::log1p(range);
                                   }};

Shape true_classes_shape(OpContext& c) {
  const int64_t count = c.attr("num_true").as_int();
  const Shape classes = c.shape(0).with_rank(2, "the true classes, [batch, numTrue],");
  require(count >= 1 && classes.is_compatible({kUnknown, count}), "`numTrue` is {}, but the true classes' shape is {}",
          count, classes);
  return {classes[0], count};
}

Shapes sampler_shapes(OpContext& c) {
  const int64_t count = c.attr("num_sampled").as_int();
  const int64_t range = c.attr("range_max").as_int();
  require(count >= 1 && range >= 1, "`numSampled` and `rangeMax` must be positive, but are {} and {}", count, range);
  return {Shape{count}, true_classes_shape(c), Shape{count}};
}

Tensors sample(Compute& x, const Distribution& distribution) {
  const Tensor candidates = x.allocate(0);
  const int64_t count = candidates.size();
  const int64_t range = x.attr("range_max").as_int();
  const bool is_unique = x.attr("unique").as_bool();
  require(!is_unique || count <= range, "{} unique classes cannot be drawn from only {}", count, range);
  cpu::Sampler sampler(reserve_blocks(x, count * kBlocksPerCandidate));
  std::unordered_map<int64_t, int64_t> places;
  double tries = 0;
  for (int64_t found = 0; found < count; ++tries) {
    const int64_t id = distribution.draw(sampler, range);
    if (!is_unique || places.emplace(id, found).second) candidates.set_integer(found++, id);
  }
  const auto expected_counts = [&](const Tensor& ids) {
    Tensor counts(kFloat32, ids.dims());
    const Dims classes = checked_indices(ids, range, "the class");
    for (int64_t i = 0; i < ids.size(); ++i) {
      const double chance = distribution.probability(classes[i], range);
      counts.set(i, tries == static_cast<double>(count) ? chance * tries : -std::expm1(tries * std::log1p(-chance)));
    }
    return counts;
  };
  return {candidates, expected_counts(x[0]), expected_counts(candidates)};
}

Shapes hits_shapes(OpContext& c) {
  true_classes_shape(c);
  c.shape(1).with_rank(1, "the sampled candidates");
  Shapes shapes(3, Shape{kUnknown});
  return shapes;
}

Tensors find_hits(Compute& x) {
  std::unordered_map<int64_t, int64_t> places;
  for (int64_t i = 0; i < x[1].size(); ++i) places[x[1].integer(i)] = i;
  Dims rows;
  Dims hits;
  for (int64_t i = 0; i < x[0].size(); ++i) {
    const auto found = places.find(x[0].integer(i));
    if (found == places.end()) continue;
    rows.push_back(i / x[0].dim(1));
    hits.push_back(found->second);
  }
  const Tensor weights(kFloat32, {std::ssize(hits)});
  fill_with(weights, lowest(kFloat32));
  return {Tensor::of_ints(rows), Tensor::of_ints(hits, kInt64), weights};
}

#define SAMPLER                                                                        \
  "(true_classes: int64) -> sampled_candidates: int64, true_expected_count: float32, " \
  "sampled_expected_count: float32; num_true: int, num_sampled: int, unique: bool, range_max: int, " SESSILE_SEEDS

constexpr OpDef kOps[] = {
    {.signature = "UniformCandidateSampler" SAMPLER,
     .stateful = true,
     .shape = sampler_shapes,
     .compute = [](Compute& x) { return sample(x, kUniform); }},
    {.signature = "LogUniformCandidateSampler" SAMPLER,
     .stateful = true,
     .shape = sampler_shapes,
     .compute = [](Compute& x) { return sample(x, kLogUniform); }},
    {.signature =
         "ComputeAccidentalHits(true_classes: int64, sampled_candidates: int64) -> indices: int32, ids: int64, "
         "weights: float32; num_true: int, " SESSILE_SEEDS,
     .api = "nn.computeAccidentalHits(trueClasses, sampledCandidates, numTrue: number, seed?: number, name?): "
            "[Tensor, Tensor, Tensor]",
     .doc = "The rows and places where a candidate is a true class, with weights that cancel its logit.",
     .shape = hits_shapes,
     .compute = find_hits},
};
const OpTable kRegistered(kOps);

Value sampler(Args& a, std::string_view type) {
  const Attrs attrs = {{"num_true", a["numTrue"]},
                       {"num_sampled", a["numSampled"]},
                       {"unique", a["unique"]},
                       {"range_max", a["rangeMax"]}};
  const Outputs results = random_node(type, {a["trueClasses"]}, attrs, a["seed"], a.name()).outputs();
  return Value::named_tuple({results.begin(), results.end()},
                            {"sampledCandidates", "trueExpectedCount", "sampledExpectedCount"});
}

#define SAMPLER_PARAMETERS                                               \
  "(trueClasses, numTrue: number, numSampled: number, unique: boolean, " \
  "rangeMax: number, seed?: number, name?): [Tensor, Tensor, Tensor]"

constexpr ApiDef kApi[] = {
    {"nn.uniformCandidateSampler|random.uniformCandidateSampler" SAMPLER_PARAMETERS,
     "Classes drawn evenly, and how often the true and the drawn ones are expected.",
     [](Args& a) { return sampler(a, "UniformCandidateSampler"); }},
    {"nn.logUniformCandidateSampler|random.logUniformCandidateSampler" SAMPLER_PARAMETERS,
     "As uniformCandidateSampler, favouring small ids as Zipf's law favours common words.",
     [](Args& a) { return sampler(a, "LogUniformCandidateSampler"); }},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
