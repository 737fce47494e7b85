// Sharing a kernel's tasks among threads. How work is cut into tasks never changes what it computes.
#pragma once

#include <cstdint>

namespace sessile::cpu {

inline constexpr int kMaxThreads = 16;
inline constexpr int kCacheLineBytes = 64;

// The host's pool. It has `run_chunk` called once for each number below `chunks`, and says whether all calls returned.
using Dispatch = bool (*)(uint32_t chunks);
void run_chunk(uint32_t chunk, int thread);

// Call it before any kernel is prepared.
void use_threads(int count, Dispatch dispatch);

// The caller's thread, which is number 0, included.
int thread_count();

// Whether work of about this many processor cycles repays waking other threads.
bool is_worth_sharing(double cycles);

using TaskFunction = void (*)(const void* context, uint32_t task, int thread);
void share_tasks(uint32_t count, TaskFunction function, const void* context);

// Calls `work(task, thread)` for every task below `count`, in any order. It must neither allocate nor throw.
template <typename Work>
void for_each_task(uint32_t count, bool is_shared, const Work& work) {
  const TaskFunction function = [](const void* context, uint32_t task, int thread) {
    (*static_cast<const Work*>(context))(task, thread);
  };
  if (is_shared && count > 1) return share_tasks(count, function, &work);
  for (uint32_t task = 0; task < count; ++task) function(&work, task, 0);
}

}  // namespace sessile::cpu
