#include "cli/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/paint.hpp"

namespace sw::cli {
namespace {

using State = api::Member::State;

struct Cell {
  std::string text;
  std::size_t width = 0;  // Without the colours.

  void add(const std::string& word, Colour colour) {
    const std::string gap = width == 0 ? "" : " ";
    text += gap + painted(word, colour);
    width += gap.size() +
             static_cast<std::size_t>(std::ranges::count_if(word, [](char byte) { return (byte & 0xC0) != 0x80; }));
  }
};

class Grid {
 public:
  Grid(const api::Status& status, const std::function<std::string(const std::string&)>& columnOf)
      : status_(status), columnOf_(columnOf) {}

  void addRow(const std::string& title) { rows_.emplace_back()[""].add(printable(title), Colour::None); }

  void place(const std::string& name, State state, bool leads) {
    const api::Member* member = status_.member(name);
    const std::string column = member == nullptr || member->node.empty() ? "(no node)" : columnOf_(member->node);
    std::string word = member == nullptr ? printable(name) : fmt::format("n{}", std::to_underlying(member->index));
    word += leads ? "*" : "";
    const bool down = state == State::Down || state == State::Unknown;
    word += state == State::InSync ? "" : down ? "!" : "~";
    word += status_.ledger.find(name) != nullptr ? ">" : "";
    rows_.back()[column].add(word, state == State::InSync ? Colour::Green : down ? Colour::Red : Colour::Yellow);
    placed.insert(name);
  }

  std::string draw() {
    std::map<std::string, std::size_t> widths;
    for (const Row& row : rows_) {
      for (const auto& [column, cell] : row) widths[column] = std::max({widths[column], column.size(), cell.width});
    }
    Row& head = *rows_.emplace(rows_.begin());
    for (const auto& [column, width] : widths) head[column].add(column, Colour::None);
    std::string lines;
    for (Row& row : rows_) {
      for (const auto& [column, width] : widths)
        lines += fmt::format("  {}{:{}}", row[column].text, "", width - row[column].width);
      lines.erase(lines.find_last_not_of(' ') + 1);
      lines += '\n';
    }
    return lines;
  }

  std::set<std::string> placed;

 private:
  using Row = std::map<std::string, Cell>;  // By column. The first has no name.

  const api::Status& status_;
  const std::function<std::string(const std::string&)>& columnOf_;
  std::vector<Row> rows_;
};

}  // namespace

std::string drawGrid(const api::Cluster& cluster, const std::function<std::string(const std::string&)>& columnOf) {
  const api::Status& status = cluster.status;
  if (status.members.empty()) return "";
  Grid grid(status, columnOf);
  for (const api::Shard& shard : status.shards) {
    grid.addRow("shard " + shard.name);
    for (const std::string& name : shard.inSync) grid.place(name, State::InSync, name == shard.leader);
    for (const std::string& name : shard.catchingUp) grid.place(name, State::CatchingUp, name == shard.leader);
    for (const std::string& name : shard.down) grid.place(name, State::Down, name == shard.leader);
  }
  std::string pool;
  for (const api::Member& member : status.members) {
    if (grid.placed.contains(member.name)) continue;
    if (std::exchange(pool, member.pool) != member.pool) grid.addRow(member.pool);
    grid.place(member.name, member.state, member.role == "primary");
  }
  return grid.draw();
}

}  // namespace sw::cli
