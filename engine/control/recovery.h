// Finding the branches and loops of imported nodes, which files record only as dataflow.
#pragma once

#include "graph/graph.h"

namespace sessile {

// Gives a region to each node that came in without the one it belongs to. A ValueError if that cannot be told.
void recover_regions(Graph& graph);

}  // namespace sessile
