#include "cpu/threads.h"

namespace sessile::cpu {

int thread_count() { return 1; }

bool is_worth_sharing(double cycles) { return thread_count() > 1 && cycles >= 200'000; }

void share_tasks(uint32_t count, TaskFunction function, const void* context) {
  for (uint32_t task = 0; task < count; ++task) function(context, task, 0);
}

}  // namespace sessile::cpu
