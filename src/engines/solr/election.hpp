#pragma once

#include <cstddef>
#include <vector>

namespace sw::solr {

// How many entries a shard's update logs, of these lengths, must each gain before any of its replicas can be elected.
std::size_t paddingFor(const std::vector<std::size_t>& lengths);

}  // namespace sw::solr
