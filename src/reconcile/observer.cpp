#include "reconcile/observer.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "kube/listing.hpp"
#include "reconcile/backstops.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/placement.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/survey.hpp"

namespace sw::reconcile {
namespace {

// The user's own objects are not watched, so they are read this often.
constexpr Duration rereadInterval = 3s;

// Whether the cache's pods and claims differ from the members on record in a way that would change the record.
bool rosterInDoubt(const World& world) {
  const api::Status& status = world.cluster.status;
  const auto stranger = [&](const auto& entry) { return !entry.second.deleting && !status.member(entry.first); };
  const auto bereft = [&](const api::Member& member) {
    return member.admitted && !member.leaving &&
           (member.ephemeral ? world.pod(member.name) == nullptr : world.claim(member.name) == nullptr);
  };
  return status.members.empty() || std::ranges::any_of(world.pods, stranger) ||
         std::ranges::any_of(world.claims, stranger) || std::ranges::any_of(status.members, bereft);
}

template <class T>
Task<Result<std::map<std::string, T>>> listOwn(kube::Api& api, kube::Resource resource, const api::Cluster& cluster) {
  const auto listed =
      co_await kube::listAll(api, {resource, cluster.ns}, fmt::format("{}={}", label::cluster, cluster.name));
  if (!listed) co_return std::unexpected(listed.error());
  std::map<std::string, T> found;
  for (const Json& item : *listed) {
    if (T object = T::parse(item); object.belongsTo(cluster))
      found.emplace(text(item, "metadata", "name"), std::move(object));
  }
  co_return found;
}

}  // namespace

Task<Result<std::unique_ptr<World>>> Observer::survey() {
  std::unique_ptr<World> world = context_.store.snapshot(key_);
  if (!world) co_return nullptr;
  if (const Result<> asked = co_await ask(*world); !asked) co_return std::unexpected(asked.error());
  co_return world;
}

Task<Result<std::unique_ptr<World>>> Observer::observe() {
  std::unique_ptr<World> world = context_.store.snapshot(key_);
  if (!world) co_return nullptr;
  Result<> done = co_await confirmRoster(*world);
  if (done) done = co_await findStrandedClaims(*world);
  if (done) done = co_await ask(*world);
  if (done) done = co_await confirmBudgets(*world);
  if (done) done = co_await readStorageClasses(*world);
  if (!done) co_return std::unexpected(done.error());

  std::vector<Task<>> checks;
  checks.push_back(vetNewPods(*world));
  for (const safety::Entry& entry : world->cluster.status.ledger.entries) {
    const Pod* pod = world->livePod(entry.member);
    if (pod != nullptr && hasRunItsCourse(entry, pod->uid, world->survey, world->now)) {
      checks.push_back(confirmPod(*world, entry.member));
    }
  }
  co_await all(std::move(checks));
  if (world->materials.internalPassword.empty() || !world->materials.login) {
    world->freshPasswords = {randomToken(), randomToken()};
  }
  co_return world;
}

Task<Result<std::optional<Json>>> Observer::read(kube::Ref ref) {
  Result<Json> object = co_await context_.api.send({.ref = ref});
  if (failedWith(object, Error::Kind::NotFound)) co_return std::nullopt;
  if (!object)
    co_return fail(fmt::format("cannot read {} {}: {}", ref.resource.kind, ref.name, object.error().message));
  co_return std::optional<Json>(std::in_place, *std::move(object));
}

Task<Result<std::optional<Json>>> Observer::readSeldom(kube::Ref ref) {
  const Duration now = context_.clock.monotonic();
  std::erase_if(readings_, [&](const auto& reading) { return now - reading.second.at >= rereadInterval; });
  if (const auto known = readings_.find(ref); known != readings_.end()) co_return known->second.object;
  Result<std::optional<Json>> object = co_await read(ref);
  if (object) readings_[ref] = {*object, now};
  co_return object;
}

Task<Result<>> Observer::ask(World& world) {
  std::map<kube::Ref, Child> objects;
  for (const std::string& name : {internalSecret(world.cluster), authSecret(world.cluster)}) {
    if (const Child* secret = world.child(kube::secrets, name)) objects[{kube::secrets, secret->ns, name}] = *secret;
  }
  const std::vector<std::string> enginesOwn = world.engine->secrets(world.cluster);
  std::vector<kube::Ref> references = referencesOf(world.cluster);
  for (const std::string& name : enginesOwn) references.push_back({kube::secrets, world.cluster.ns, name});
  for (const kube::Ref& ref : references) {
    const auto object = co_await readSeldom(ref);
    if (!object) co_return std::unexpected(object.error());
    if (*object) objects[ref] = ref.resource == kube::secrets ? Child::parseSecret(**object) : Child::parse(**object);
  }
  world.materials = materialsOf(world.cluster, objects);
  for (const std::string& name : enginesOwn) {
    const auto found = objects.find({kube::secrets, world.cluster.ns, name});
    if (found == objects.end()) world.materials.missing = fmt::format("Secret {} does not exist", name);
    if (found != objects.end()) world.materials.secrets[name] = found->second.data;
  }
  world.operatorNamespace = context_.ns;
  world.pools = world.engine->pools(world.cluster, world.materials);
  world.budget = budgetOf(world);
  world.findings = co_await world.engine->survey(world);
  world.survey = surveyOf(world);
  co_return {};
}

Task<Result<>> Observer::confirmRoster(World& world) {
  if (!rosterInDoubt(world)) co_return {};
  auto pods = co_await listOwn<Pod>(context_.api, kube::pods, world.cluster);
  if (!pods) co_return std::unexpected(pods.error());
  auto claims = co_await listOwn<Claim>(context_.api, kube::claims, world.cluster);
  if (!claims) co_return std::unexpected(claims.error());
  world.pods = *std::move(pods);
  world.claims = *std::move(claims);
  co_return {};
}

// One that the cache has missed may cover the same pods as one that is about to be made.
Task<Result<>> Observer::confirmBudgets(World& world) {
  const auto exists = [&](const auto& wanted) { return world.child(kube::disruptionBudgets, wanted.first) != nullptr; };
  if (std::ranges::all_of(backstopsOf(world, world.cluster.status), exists)) co_return {};
  const auto budgets = co_await listOwn<Child>(context_.api, kube::disruptionBudgets, world.cluster);
  if (!budgets) co_return std::unexpected(budgets.error());
  std::erase_if(world.children, [](const auto& entry) { return entry.first.resource == kube::disruptionBudgets; });
  for (const auto& [name, budget] : *budgets) world.children[{kube::disruptionBudgets, budget.ns, name}] = budget;
  world.budgetsConfirmed = true;
  co_return {};
}

Task<> Observer::confirmPod(World& world, std::string member) {
  const auto object = co_await read({kube::pods, world.cluster.ns, member});
  if (!object || !*object) co_return;
  const Meta pod = Meta::parse(**object);
  if (pod.uid == world.pod(member)->uid && !pod.deleting) world.confirmedPods.insert(member);
}

Task<Result<>> Observer::readStorageClasses(World& world) {
  for (const api::Member& member : world.cluster.status.members) {
    const Claim* claim = world.claim(member.name);
    if (claim == nullptr || claim->storageClass.empty()) continue;
    if (claim->bytes >= api::quantity(world.pool(member.pool).storage.size)) continue;
    const auto storageClass = co_await readSeldom({kube::storageClasses, "", claim->storageClass});
    if (!storageClass) co_return std::unexpected(storageClass.error());
    if (*storageClass && flag(**storageClass, "allowVolumeExpansion"))
      world.expandableClasses.insert(claim->storageClass);
  }
  co_return {};
}

Task<Result<>> Observer::findStrandedClaims(World& world) {
  for (const auto& [name, claim] : world.claims) {
    const Pod* pod = world.pod(name);
    if (pod == nullptr || !pod->node.empty() || !pod->trouble || claim.volume.empty()) continue;
    const auto volume = co_await readSeldom({kube::volumes, "", claim.volume});
    if (!volume) co_return std::unexpected(volume.error());
    if (*volume && isStranded(**volume, claim, *world.nodes)) world.strandedClaims.insert(name);
  }
  co_return {};
}

// The API server tries the new pod, under a spare name, before an old one is touched.
Task<> Observer::vetNewPods(World& world) {
  for (const Pool& pool : world.pools) {
    const std::vector<api::Member>& members = world.cluster.status.members;
    const auto outdated = std::ranges::find_if(
        members, [&](const api::Member& member) { return member.pool == pool.name && isOutdated(world, member); });
    if (outdated == members.end()) vetted_.erase(pool.name);
    if (outdated == members.end() || vetted_[pool.name] == pool.inputs) continue;
    api::Member spare = *outdated;
    spare.name = fmt::format("{}-{}-spare", world.cluster.name, pool.name);
    const Result<Json> tried =
        co_await context_.api.send({.verb = kube::Verb::Create,
                                    .ref = {kube::pods, world.cluster.ns, spare.name},
                                    .body = podManifest(world, world.cluster.status, spare, pool.inputs),
                                    .dryRun = true});
    if (tried) {
      vetted_[pool.name] = pool.inputs;
    } else {
      world.podRefusal[pool.name] = tried.error();
    }
  }
}

}  // namespace sw::reconcile
