#pragma once

#include <memory>

#include "net/loop.hpp"
#include "net/resp.hpp"

namespace sw::net {

std::unique_ptr<RespClient> makeRespClient(Loop& loop);

}  // namespace sw::net
