#pragma once

#include "base/clock.hpp"
#include "kube/api.hpp"
#include "kube/events.hpp"
#include "reconcile/store.hpp"

namespace sw::reconcile {

// What the reconciler and the webhook of one operator process share.
struct Context {
  kube::Api& api;
  Clock& clock;
  Store& store;
  kube::EventRecorder& events;
  std::string_view ns;  // Where the operator runs.
};

}  // namespace sw::reconcile
