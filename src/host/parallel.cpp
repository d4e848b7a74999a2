#include "linkdoctor/host/parallel.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace linkdoctor {

// LLVM's parallelFor starts its tasks last to first and leaves the calling thread idle.
void inParallel(size_t count, llvm::function_ref<void(size_t)> work) {
  static thread_local bool isWorker = false;
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  if (isWorker || count < 2) {
    drain();
    return;
  }
  const auto serve = [&] {
    isWorker = true;
    drain();
    isWorker = false;
  };
  // Following a chain of archive members recurses deeply.
  const std::optional<unsigned> stackSize = 8U << 20;
  std::vector<llvm::thread> helpers(
      std::min<size_t>(count, llvm::hardware_concurrency().compute_thread_count()) - 1);
  for (llvm::thread& helper : helpers) helper = llvm::thread(stackSize, serve);
  serve();
  for (llvm::thread& helper : helpers) helper.join();
}

}  // namespace linkdoctor
