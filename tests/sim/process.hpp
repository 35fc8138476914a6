#pragma once

#include <memory>
#include <optional>

#include "reconcile/controller.hpp"
#include "sim/model_engine.hpp"
#include "webhook/webhook.hpp"

namespace sw::sim {

// One operator replica, put together from the product's own parts. Destroying it is a crash.
class Process {
 public:
  Process(Stage& stage, ApiServer& api, Database& database, Referee& referee, const Weather& weather,
          const std::string& name);

  // It believes that it leads, whatever the others believe.
  void lead(bool leads);

  // The webhook's answer. The caller may outlive the process, and then gets an objection.
  static Task<webhook::Objection> review(Process& process, webhook::Eviction eviction);

  bool serves() const { return store_.synced(); }
  Connection& connection() { return connection_; }

 private:
  struct Review;

  Task<> answer(webhook::Eviction eviction, std::shared_ptr<Review> review);
  Task<> followLeadership();

  Stage& stage_;
  Connection connection_;
  reconcile::Engine engine_;
  reconcile::Store store_;
  kube::EventRecorder events_;
  reconcile::Tally verdicts_;
  reconcile::Context context_;
  webhook::Webhook webhook_;
  std::optional<reconcile::Controller> controller_;
  bool leads_ = false;
  Scope tasks_;
};

}  // namespace sw::sim
