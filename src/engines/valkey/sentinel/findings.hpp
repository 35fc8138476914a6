#pragma once

#include "engines/valkey/sentinel/ensemble.hpp"

namespace sw::valkey {

// A ValkeySentinel's ensemble in the gate's terms.
class SentinelFindings : public reconcile::Findings {
 public:
  SentinelFindings(const Caller& caller, std::vector<Server> servers, std::vector<Server> sentinels);

  void tend(reconcile::Plan& plan) const override;
  Task<Result<>> handOver(safety::MemberName from, safety::Transfer transfer) const override;

 private:
  reconcile::MemberReport reportOn(const Server& member, bool joined) const;
  bool hasJoined(const Sentinel& sentinel) const;
  safety::Copy describe(const Server& server) const;

  Caller caller_;
  LiveSettings settings_;
  Ensemble ensemble_;
};

// The steps of `tend`, each in a file of its name.
void restorePrimary(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble);
void joinReplicas(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble);
void briefSentinels(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble);

}  // namespace sw::valkey
