// Whatever the servers answer, from their replies to the survey, the gate and the whole plan. An input is a recording.
#include "fuzz/fuzz.hpp"
#include "unit/valkey/replay.hpp"

void sw::fuzz(std::string_view input) {
  const valkey::Recording recording = valkey::parseRecording(input);
  valkey::Replay replay(recording, recording.size() == 6 ? 3 : 1);
  const safety::Survey& survey = replay.survey();
  for (const auto& [name, member] : survey.members) {
    const safety::Verdict verdict = judge(survey, {}, replay.world.budget, {name, safety::Cause::Retire});
    require(!survey.leads(name) || !std::holds_alternative<safety::Allow>(verdict), "no leader is retired");
  }
  replay.orders(makePlan(replay.world, {}));
}
