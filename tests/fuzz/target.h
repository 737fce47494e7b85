// A reader under test. On any bytes it may throw an Error, but must not crash or break its promises.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/error.h"

namespace sessile::formats {

struct FuzzTarget {
  std::string_view name;
  std::string (*sample)();  // An input that it accepts.
  void (*read)(std::string_view input);

  bool accepts(std::string_view input) const {
    try {
      read(input);
      return true;
    } catch (const Error&) {
      return false;
    }
  }
};

inline void insist(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

// A MetaGraph with a variable, a saver, a loop, an unknown op and each kind of attribute and collection.
inline constexpr std::string_view kSampleMetaGraph = R"(
meta_info_def { tags: ["serve"] }
graph_def {
  node { name: "v" op: "VariableV2" device: "/job:ps/task:0" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "shape" value { shape { dim { size: 2 } } } } }
  node { name: "c" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "value" value { tensor { dtype: DT_FLOAT tensor_shape { dim { size: 2 } } float_val: 1.5 } } } }
  node { name: "s" op: "Const" attr { key: "dtype" value { type: DT_STRING } }
         attr { key: "value" value { tensor { dtype: DT_STRING string_val: "v" } } } }
  node { name: "slice" op: "Const" attr { key: "dtype" value { type: DT_STRING } }
         attr { key: "value" value { tensor { dtype: DT_STRING string_val: '4 ' "2,\x32" } } } }
  node { name: "init" op: "Assign" input: ["v", "c"] attr { key: "T" value { type: DT_FLOAT } } }
  node { name: "read" op: "Identity" input: "v" attr { key: "T" value { type: DT_FLOAT } }
         attr { key: "_class" value { list { s: "loc:@v" } } } }
  node { name: "load" op: "RestoreV2" input: ["s", "s", "slice"] attr { key: "dtypes" value { list { type: 1 } } } }
  node { name: "put" op: "Assign" input: ["v", "load:0"] attr { key: "T" value { type: DT_FLOAT } } }
  node { name: "all" op: "NoOp" input: "^put" }
  node { name: "odd" op: "Novelty" input: "read"  # An op that nobody knows.
         attr { key: "f" value { func { name: "g" } } } attr { key: "r" value { f: -inf } }
         attr { key: "b" value { b: true } } attr { key: "n" value < list { i: [-1, 0x10] } > }
         attr { key: "_output_shapes" value { list { shape { unknown_rank: true } shape {} } } } }
  node { name: "enter" op: "Enter" input: "odd:1" attr { key: "T" value { type: DT_FLOAT } }
         attr { key: "frame_name" value { s: "loop" } } }
  node { name: "merge" op: "Merge" input: ["enter", "next"] attr { key: "T" value { type: DT_FLOAT } }
         attr { key: "N" value { i: 2 } } }
  node { name: "next" op: "NextIteration" input: "merge" attr { key: "T" value { type: DT_FLOAT } } }
  library { function { signature { name: "g" } } }
  versions { producer: 27 }
}
saver_def { filename_tensor_name: "s:0" save_tensor_name: "s:0" restore_op_name: "all" version: V2 }
collection_def { key: "variables" value { bytes_list {
  value: "\n\003v:0\022\004init\032\006read:0\"\011\n\001v\020\004\030\002 \002" } } }
collection_def { key: "train_op" value { node_list { value: "all" } } }
collection_def { key: "numbers" value { float_list { value: 1e-3f } } }
collection_def { key: "words" value { bytes_list { value: "caf\u00e9" } } }
)";

}  // namespace sessile::formats
