#include "webhook/desk.hpp"

#include <algorithm>

#include "reconcile/actor.hpp"
#include "reconcile/progress.hpp"

namespace sw::webhook {
namespace {

using reconcile::Plan;
using reconcile::World;

constexpr Duration poll = 50ms;

struct Outcome {
  Objection objection;
  bool worthWaiting = false;
};

Outcome whileCopying(Plan& plan, const std::string& name, const safety::Verdict& verdict) {
  api::Member& member = *plan.status.member(name);
  member.displaced = true;
  const api::Member* successor = reconcile::successorOf(plan.status, member);
  return {explain(verdict) + (successor == nullptr ? "" : " to " + successor->name)};
}

Outcome judgeEviction(Plan& plan, const Desk::Request& request) {
  const World& world = plan.world;
  const reconcile::Pod* pod = world.pod(request.member);
  if (pod == nullptr || pod->uid != request.podUid || pod->deleting) return {};
  if (world.cluster.spec.paused) {
    return {world.cluster.name + " is paused, and would not bring the pod back. Remove spec.paused first"};
  }
  const safety::Verdict verdict = plan.disrupt({request.member, safety::Cause::Eviction});
  if (std::holds_alternative<safety::Allow>(verdict)) return {};
  if (std::holds_alternative<safety::AddCopy>(verdict)) return whileCopying(plan, request.member, verdict);
  if (std::holds_alternative<safety::HandOver>(verdict)) {
    return request.dryRun ? Outcome{} : Outcome{explain(verdict), true};
  }
  const std::optional<std::string>& blocker = std::get<safety::Refuse>(verdict).waitingFor;
  const bool hopeless = blocker && world.isStuck(*blocker);
  return {explain(verdict), !request.dryRun && !hopeless};
}

}  // namespace

Desk::Desk(reconcile::Context context, const reconcile::ClusterKey& key)
    : context_(context), observer_(context, key), changed_(context.clock), decided_(context.clock) {}

Task<Objection> Desk::ask(Request request) {
  const auto ticket = std::make_shared<Ticket>(std::move(request), "the cluster has not answered yet");
  queue_.push_back(ticket);
  nudge();
  if (clerk_.size() == 0) clerk_.spawn(serve());
  while (!ticket->decided && context_.clock.monotonic() < ticket->request.deadline) {
    co_await decided_.wait(ticket->request.deadline - context_.clock.monotonic());
  }
  ticket->decided = true;
  co_return ticket->objection;
}

void Desk::nudge() {
  nudged_ = true;
  changed_.notify();
}

void Desk::hurry(Duration deadline) {
  for (const auto& waiting : queue_) {
    if (const auto ticket = waiting.lock()) ticket->request.deadline = std::min(ticket->request.deadline, deadline);
  }
  decided_.notify();
}

Task<> Desk::serve() {
  while (true) {
    std::erase_if(queue_, [](const auto& ticket) { return ticket.expired() || ticket.lock()->decided; });
    if (queue_.empty()) co_return;
    Tickets tickets;
    for (const auto& ticket : queue_) tickets.push_back(ticket.lock());
    nudged_ = false;
    const Result<> heard = co_await reconcile::contained(hear(tickets));
    if (!heard && heard.error().kind != Error::Kind::Conflict) {
      for (const auto& ticket : tickets) ticket->objection = "the eviction cannot be judged: " + heard.error().message;
    }
    tickets.clear();
    decided_.notify();
    if (!nudged_) co_await changed_.wait(poll);
  }
}

Task<Result<>> Desk::hear(Tickets tickets) {
  const auto world = co_await observer_.survey();
  if (!world) co_return std::unexpected(world.error());
  if (!*world) co_return fail("the cluster is not in view");

  const reconcile::Attempts none;
  Plan plan(**world, none);
  std::vector<Outcome> outcomes;
  for (const auto& ticket : tickets) {
    Plan scratch = plan;
    outcomes.push_back(judgeEviction(ticket->request.dryRun || ticket->decided ? scratch : plan, ticket->request));
  }
  if (const Result<> stored = co_await reconcile::commit(context_, plan); !stored) co_return stored;
  for (std::size_t i = 0; i < tickets.size(); ++i) {
    tickets[i]->objection = outcomes[i].objection;
    tickets[i]->decided = tickets[i]->decided || !outcomes[i].worthWaiting;
  }
  co_return {};
}

}  // namespace sw::webhook
