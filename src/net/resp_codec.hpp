#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/resp.hpp"

struct redisReader;
struct redisReadTask;

namespace sw::net {

std::string encode(const std::vector<Command>& commands);

// Parses the replies to one pipeline as they arrive, within limits on size and nesting.
class ReplyParser {
 public:
  ReplyParser();
  ReplyParser(ReplyParser&&) = delete;

  Result<> feed(std::string_view bytes);

  std::size_t complete() const { return complete_; }
  std::vector<Reply> take() && { return std::move(replies_); }

 private:
  static void* add(const redisReadTask* position, Reply reply);

  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
  std::vector<Reply> replies_;
  std::size_t complete_ = 0;
  std::size_t bytes_ = 0;
  std::size_t values_ = 0;
};

}  // namespace sw::net
