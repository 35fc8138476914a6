#pragma once

#include "base/clock.hpp"
#include "kube/api.hpp"
#include "kube/events.hpp"
#include "reconcile/store.hpp"

namespace sw::reconcile {

// How often the gate has given each verdict.
using Tally = std::map<std::pair<safety::Cause, std::string_view>, std::int64_t>;

// What the reconciler and the webhook of one operator process share.
struct Context {
  kube::Api& api;
  Clock& clock;
  Store& store;
  kube::EventRecorder& events;
  Tally& verdicts;
  std::string_view ns;  // Where the operator runs.
};

// One cluster that breaks an assumption must not end the process for the others.
template <class T>
Task<Result<T>> contained(Task<Result<T>> work) {
  try {
    co_return co_await work;
  } catch (const std::exception& bug) {
    co_return fail(std::string("internal error: ") + bug.what());
  }
}

}  // namespace sw::reconcile
