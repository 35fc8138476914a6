#pragma once

#include "reconcile/engine.hpp"
#include "sim/connection.hpp"
#include "sim/database.hpp"
#include "sim/referee.hpp"

namespace sw::sim {

// What an engine in one operator process can reach.
struct Reach {
  Stage& stage;
  Connection& connection;
  Database& database;
  Referee& referee;
};

// The engine of the model database, in either shape.
reconcile::Engine modelEngine(Reach reach);

// What the servers that answer can tell. It plans from that alone, and touches the database only by commands.
class ModelFindings : public reconcile::Findings, public reconcile::Mover {
 public:
  ModelFindings(Reach reach, const reconcile::World& world);
  ModelFindings(ModelFindings&&) = delete;
  ~ModelFindings() override { reach_.connection.surveys.erase(began_); }

  void sample();
  void tend(reconcile::Plan& plan) const override;
  Task<Result<>> handOver(safety::MemberName from, safety::Transfer transfer) const override;

  const reconcile::Mover* mover() const override;
  int declaredCopies(const std::string& shard) const override { return this->shard(std::stoi(shard))->wanted; }
  Task<Result<>> addCopy(api::Move move) const override;
  Task<Result<>> dropCopy(api::Move move) const override;

 private:
  using Effect = std::function<Result<>(Database&, const Act&)>;

  void sampleMember(const api::Member& member);
  void sampleShard(int id, const Shard& shard);

  void found(reconcile::Plan& plan) const;
  void join(reconcile::Plan& plan, const api::Member& member) const;
  void forgetTheDeparted(reconcile::Plan& plan) const;
  void tendPrimaries(reconcile::Plan& plan) const;
  void keepFences(reconcile::Plan& plan) const;

  // Plans a command. If it names a member, it reaches only the pod that was surveyed.
  void order(reconcile::Plan& plan, const std::string& what, const std::string& member, Effect effect) const;
  Task<Result<>> send(std::string what, const std::string& member, Effect effect) const;
  bool mayTakeData(const reconcile::Plan& plan, const api::Member& member) const;
  const safety::Shard* shard(int id) const;

  Reach reach_;
  const reconcile::World& world_;
  std::multiset<Duration>::iterator began_;
  std::map<std::string, bool> answered_;  // Whether each has joined.
  std::set<std::string> listed_;          // The catalog's members.
  int layout_ = 0;
};

}  // namespace sw::sim
