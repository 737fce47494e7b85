// One side of a choice. Tensors come in through Switch nodes, which the two sides share, and leave through Merge nodes.
#pragma once

#include "control/region.h"

namespace sessile {

class Branch : public Region {
 public:
  // Makes both sides of a choice in the current region, and gives the true one.
  static Branch& fork(Output predicate);

  // Likewise for a choice whose nodes exist already. `predicate` is a tensor of `outer`.
  static Branch& fork(Region* outer, Output predicate);

  Output predicate() const { return predicate_; }
  Branch& side(bool is_true) { return is_true == is_true_ ? *this : *other_; }

  // In the outer region, the value from whichever side ran.
  Output merge(Output if_true, Output if_false);

  // A tensor of this side, made safe to take anywhere: when the other side runs, a meaningless scalar stands in.
  Output release(Output x);

  Node& pivot() override;

 private:
  Branch(Region* outer, Output predicate, bool is_true) : Region(outer), predicate_(predicate), is_true_(is_true) {}

  Output admit(Output x) override;
  bool needs_pivot(const Node& node) const override { return node.inputs.empty(); }

  Output predicate_;
  bool is_true_;
  Branch* other_ = nullptr;
  Node* pivot_ = nullptr;
};

// Null unless the innermost region of the node is a branch.
Branch* branch_of(const Node& node);

}  // namespace sessile
