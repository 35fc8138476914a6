#pragma once

#include <cstddef>

namespace sw::solr {

// How many entries a shard's update logs must each gain for the heir to be elected, from the length of the heir's log
// and that of the shortest.
std::size_t paddingFor(std::size_t heirs, std::size_t shortest);

}  // namespace sw::solr
