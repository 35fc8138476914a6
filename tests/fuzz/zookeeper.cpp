// ZooKeeper's replies, from the bytes on the wire to the list of voters.
#include "engines/zookeeper/ensemble.hpp"
#include "fuzz/fuzz.hpp"
#include "net/zookeeper_codec.hpp"

void sw::fuzz(std::string_view input) {
  using Op = net::ZkRequest::Op;
  zookeeper::votersIn(input);
  std::string received(input);
  for (auto frame = net::takeZkFrame(received); frame && *frame; frame = net::takeZkFrame(received)) {
    for (const Op op : {Op::Get, Op::List, Op::Set}) {
      const Result<net::ZkReply> reply = net::parseZkReply(op, **frame);
      require(!reply || reply->data.size() + reply->children.size() <= (*frame)->size(),
              "a reply is no larger than its frame");
    }
  }
}
