#pragma once

#include <mutex>
#include <optional>

#include <llvm/ADT/StringMap.h>

namespace linkdoctor {

/// A value that is computed at its first use, from any thread.
template <typename Value>
class Lazy {
 public:
  template <typename Compute>
  const Value& get(Compute compute) const {
    const std::lock_guard lock(mutex_);
    return value_ ? *value_ : value_.emplace(compute());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

/// Computes each key's value once, from any thread. Values stay where they are.
template <typename Value>
class Memo {
 public:
  template <typename Compute>
  const Value& get(llvm::StringRef key, Compute compute) const {
    std::unique_lock lock(mutex_);
    const Lazy<Value>& slot = slots_[key];
    lock.unlock();
    return slot.get(compute);
  }

 private:
  mutable std::mutex mutex_;
  mutable llvm::StringMap<Lazy<Value>> slots_;
};

}  // namespace linkdoctor
