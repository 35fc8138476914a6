#pragma once

#include <optional>
#include <vector>

#include "reconcile/world.hpp"

// Named questions about how far a member is from the spec.
namespace sw::reconcile {

// Its pod was made from other inputs than the spec's, or its server or a person wants a restart.
bool isOutdated(const World& world, const api::Member& member);

// Its volume is not what the spec asks for, and cannot be made so in place.
bool hasWrongStorage(const World& world, const api::Member& member);

// It had a volume, and that is gone, is empty, or can never be mounted again.
bool hasLostVolume(const World& world, const api::Member& member);

// It runs as the spec says.
bool isCurrent(const World& world, const api::Member& member);

// A member of the pool runs as the spec says and is in sync, so the spec is safe for the others.
bool isProven(const World& world, const Pool& pool);

// The inputs of a member that is in sync, while the spec's own are not proven.
std::optional<std::string> fallbackInputs(const World& world, const Pool& pool);

const api::Member* successorOf(const api::Status& status, const api::Member& member);

// It is to make way for a new member.
bool isSuperseded(const World& world, const api::Status& status, const api::Member& member);

// It is not fenced yet, or still holds copies that are to move. Only behind a fence does an empty member stay empty.
bool awaitsEvacuation(const World& world, const api::Member& member);

// The members that hold the same data as this one, itself included, without those that are leaving.
std::vector<api::Member> groupOf(const api::Status& status, const std::string& pool, std::optional<int> shard);

}  // namespace sw::reconcile
