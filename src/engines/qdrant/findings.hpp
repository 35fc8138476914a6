#pragma once

#include <map>
#include <optional>
#include <string>

#include "engines/qdrant/view.hpp"
#include "reconcile/http_caller.hpp"
#include "reconcile/plan.hpp"

namespace sw::qdrant {

inline constexpr auto poolName = "qdrant";
inline constexpr int httpPort = 6333;
inline constexpr int grpcPort = 6334;
inline constexpr int peerPort = 6335;

class ClusterFindings : public reconcile::Findings, public reconcile::Mover {
 public:
  explicit ClusterFindings(reconcile::HttpCaller caller) : caller_(caller), world_(caller.world) {}

  // survey.cpp
  Task<> survey();

  // tend.cpp
  void tend(reconcile::Plan& plan) const override;
  // verbs.cpp
  const reconcile::Mover* mover() const override { return hasLeader() ? this : nullptr; }
  int declaredCopies(const std::string& shard) const override;
  Task<Result<>> addCopy(api::Move move) const override;
  Task<Result<>> dropCopy(api::Move move) const override;

 private:
  struct Peer {
    Result<View> view;
    std::string version;
  };

  struct Factors {
    int replication = 1;
    int consistency = 1;
  };

  Task<> askPeer(std::string member);
  Task<Result<View>> askView(std::string member) const;
  Task<> askFactors();
  void reportShard(const ShardId& id, const Layout& layout);
  void reportMember(const std::string& member, const Peer& peer);

  bool hasLeader() const { return latest_ != nullptr && latest_->leader; }
  std::string nameOf(PeerId id) const;
  std::optional<PeerId> idOf(const std::string& member) const;
  std::string bootstrapUri(const reconcile::Plan& plan) const;

  Task<Result<Json>> call(std::string member, std::string method, std::string path, Json body = {}) const;
  Task<Result<>> command(std::string method, std::string path, Json body, std::string notThrough = "") const;
  Task<Result<>> removePeer(PeerId id, bool force) const;

  reconcile::HttpCaller caller_;
  const reconcile::World& world_;
  std::map<std::string, Peer> peers_;  // By member.
  const View* latest_ = nullptr;       // That of the peer which has got furthest.
  std::map<std::string, Factors> factors_;
  std::map<std::string, ShardId> shardIds_;
};

}  // namespace sw::qdrant
