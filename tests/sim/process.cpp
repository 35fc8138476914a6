#include "sim/process.hpp"

namespace sw::sim {
namespace {

// A crash closes the connection, which ends the caller's wait as an answer does.
struct HangUp {
  ~HangUp() { ended.notify(); }

  Signal& ended;
};

}  // namespace

struct Process::Review {
  Signal ended;
  webhook::Objection objection = "the webhook did not answer";
};

Process::Process(Stage& stage, ApiServer& api, Database& database, Referee& referee, const Weather& weather,
                 const std::string& name)
    : stage_(stage),
      connection_(stage, api, weather, name),
      engine_(modelEngine({stage, connection_, database, referee})),
      store_(connection_, stage.clock, {&engine_}),
      events_(connection_, stage.clock, name),
      context_{connection_, stage.clock, store_, events_, verdicts_},
      webhook_(context_) {
  tasks_.spawn(store_.run());
}

void Process::lead(bool leads) {
  if (std::exchange(leads_, leads) == leads) return;
  controller_.reset();
  if (leads) tasks_.spawn(followLeadership());
}

Task<> Process::followLeadership() {
  while (!store_.synced()) co_await stage_.clock.sleep(50ms);
  if (leads_ && !controller_) controller_.emplace(context_);
}

Task<webhook::Objection> Process::review(Process& process, webhook::Eviction eviction) {
  const auto review = std::make_shared<Review>(Signal(process.stage_.clock));
  process.tasks_.spawn(process.answer(std::move(eviction), review));
  co_await review->ended.wait(1min);
  co_return review->objection;
}

Task<> Process::answer(webhook::Eviction eviction, std::shared_ptr<Review> review) {
  const HangUp hangUp{review->ended};
  review->objection = co_await webhook_.review(std::move(eviction));
}

}  // namespace sw::sim
