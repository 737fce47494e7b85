#include "ops/random/seeds.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace sessile {
namespace {

constexpr int64_t kSeedModulus = (int64_t{1} << 31) - 1;

// TensorFlow's stand-in for a graph seed when only the op has one.
constexpr int64_t kDefaultGraphSeed = 87654321;

// The state is a key of two words, and then a counter of four.
constexpr int kStateWords = 6;
constexpr int kCounter = 2;

// Ops without a seed of their own are numbered in order, far from the seeds that people choose.
struct AutomaticSeeds {
  int64_t next = int64_t{1} << 30;
};

int64_t truncated(int64_t seed) { return (seed % kSeedModulus + kSeedModulus) % kSeedModulus; }

// Two zeros ask for a fresh stream in each session.
std::array<int64_t, 2> seed_pair(const Value& op_seed) {
  Graph& graph = current_graph();
  if (!graph.seed && op_seed.is_null()) return {0, 0};
  const int64_t first = truncated(graph.seed.value_or(kDefaultGraphSeed));
  const int64_t second = truncated(op_seed.is_null() ? graph.extension<AutomaticSeeds>().next++ : op_seed.as_int());
  return {first, first == 0 && second == 0 ? kSeedModulus : second};
}

// The key and counter that a node's stream starts from in a session.
Tensor initial_stream(const Node& node) {
  // The key, the counter's low half and its high half.
  std::array<int64_t, 3> state{node.attr("seed").as_int(), 0, node.attr("seed2").as_int()};
  if (state[0] == 0 && state[2] == 0 && getentropy(state.data(), sizeof(state)) != 0) {
    fail(ErrorKind::kUnavailable, "this host has no source of randomness; give the op or the graph a seed");
  }
  state[1] = 0;
  Tensor words(kInt32, {kStateWords});
  std::memcpy(words.bytes(), state.data(), sizeof(state));
  return words;
}

Value set_random_seed(Args& a) {
  current_graph().seed = a.has("seed") ? std::optional(a["seed"].as_int()) : std::nullopt;
  return Value::undefined();
}

Value get_seed(Args& a) {
  const auto [first, second] = seed_pair(a["opSeed"]);
  return first == 0 && second == 0 ? List(2) : List{first, second};
}

constexpr ApiDef kApi[] = {
    {"setRandomSeed|random.setRandomSeed(seed: number | null): void",
     "Seeds the default graph, so that the random ops made from now on repeat in every session.", set_random_seed},
    {"getSeed|random.getSeed(opSeed: number | null): (number | null)[]",
     "The two seeds that a random op would be given.", get_seed},
};
const ApiTable kPublished(kApi);

}  // namespace

Node& random_node(std::string_view type, Operands inputs, Attrs attrs, const Value& seed, std::string_view name) {
  const auto [first, second] = seed_pair(seed);
  Dict settings{{"seed", first}, {"seed2", second}};
  for (const Attr& attr : attrs) settings.set(attr.name, attr.value.value());
  return make_node(type, Operand(inputs).value().as_list(), settings, name);
}

Array reserve_blocks(Lowering& x, int64_t blocks) {
  const Array state = x.state(initial_stream);
  const Tensor step(kInt32, {kStateWords});
  std::memcpy(step.data<int32_t>() + kCounter, &blocks, sizeof(blocks));
  // The sum is taken in 32-bit words, which every back end has, so the low word carries when it has no room left.
  const Array room = ir::constant(x.flow(), Tensor::scalar(kUint32, ~static_cast<uint32_t>(blocks)));
  const Array carries = cast(slice_axis(state, 0, kCounter, 1), kUint32) > room;
  const Array is_next_word = equal(iota(x.flow(), {kStateWords}, 0), kCounter + 1);
  x.set_state(state + ir::constant(x.flow(), step) + cast(carries & is_next_word, kInt32));
  return state;
}

cpu::Philox reserve_blocks(Compute& x, int64_t blocks) {
  const Tensor& state = x.state(initial_stream);
  const cpu::Philox start(state.data<uint32_t>());
  cpu::Philox next = start;
  next.skip(blocks);
  std::ranges::copy(next.state(), state.data<uint32_t>());
  return start;
}

}  // namespace sessile
