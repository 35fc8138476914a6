"""The shapes of a master's HTTP replies, without the keys that carry only statistics.

Unless another file is named, each was checked against src/yb/master/master-path-handlers.cc (71bbe717).
"""

from collections.abc import Callable

from yb_balancer import Balancer
from yb_net import Object, split

Silence = Callable[[str], float]

SYS_CATALOG = "0" * 32

# The table id and the tablet id of what the masters serve themselves: their catalog, and two of YCQL's
# virtual tables. See PrepareSystemTable in src/yb/master/catalog_manager.cc (no commit).
ON_THE_MASTERS = {
    "sys.catalog": ("sys.catalog.uuid", SYS_CATALOG),
    "peers": ("a1" * 16, "b1" * 16),
    "roles": ("a2" * 16, "b2" * 16),
}

# Both come with status 200. Their wording is the stand-in's own.
NO_LEADER = "<h2>No master leads at the moment</h2>"
FAILURE = {"error": "the catalog could not be read"}


def is_leader(leads: bool) -> tuple[int, object]:
    return (200, {"STATUS": "OK"}) if leads else (503, "{")


def host_port(address: str) -> Object:
    return dict(zip(("host", "port"), split(address), strict=True))


def cloud_info(place: list[str]) -> Object:
    return dict(zip(("placement_cloud", "placement_region", "placement_zone"), place, strict=False))


def master_entry(uuid: str, address: str, place: list[str], role: str) -> Object:
    """src/yb/master/master.cc (00b8394e), and src/yb/server/server_base.cc (no commit) for `registration`."""
    registration = {
        "private_rpc_addresses": [host_port(address)],
        "broadcast_addresses": [host_port(address)],
        "http_addresses": [host_port(address) | {"port": 7000}],
        "cloud_info": cloud_info(place),
        "placement_uuid": "",
    }
    instance = {"permanent_uuid": uuid, "instance_seqno": 1}
    return {"instance_id": instance, "registration": registration, "role": role}


def unreachable_master_entry(uuid: str, address: str, why: str) -> Object:
    """src/yb/master/master.cc (00b8394e): it has no role. The keys inside `error` were not checked."""
    return {
        "error": {"code": "NETWORK_ERROR", "message": why},
        "instance_id": {"permanent_uuid": uuid, "instance_seqno": 0},
        "registration": {"private_rpc_addresses": [host_port(address)]},
    }


def cluster_config(view: Balancer, _: Silence) -> Object:
    """A protobuf, so what was never set is absent. The fields are those that yb-admin_client.cc fills."""
    config, universe = view.catalog["config"], view.catalog["universe"]
    page = {"version": config["version"], "cluster_uuid": universe, "universe_uuid": universe[::-1]}
    if config["factor"]:
        blocks = [
            {"cloud_info": cloud_info(block.split(".")), "min_num_replicas": least}
            for block, least in config["blocks"].items()
        ]
        page["replication_info"] = {
            "live_replicas": {"num_replicas": config["factor"], "placement_blocks": blocks}
        }
    for key, name in (("server_blacklist", "blacklist"), ("leader_blacklist", "leader_blacklist")):
        if config[name]:
            page[key] = {"hosts": [host_port(address) for address in config[name]]}
    return page


def tablet_servers(view: Balancer, silence: Silence) -> Object:
    """Keyed by the broadcast host and the HTTP port. Upstream may repeat a key after a wiped disk."""
    servers = {}
    for uuid, server in view.catalog["servers"].items():
        entry = {"status": server["status"], "permanent_uuid": uuid, "time_since_hb_sec": silence(uuid)}
        entry |= dict(zip(("cloud", "region", "zone"), server["place"], strict=True))
        held = [tablet for tablet in view.catalog["tablets"].values() if uuid in tablet["replicas"]]
        for kind in ("user", "system"):
            tablets = [tablet for tablet in held if (tablet["table"] == "transactions") == (kind == "system")]
            entry[f"{kind}_tablets_total"] = len(tablets)
            entry[f"{kind}_tablets_leaders"] = sum(tablet["leader"] == uuid for tablet in tablets)
        servers[f"{split(server['address'])[0]}:9000"] = entry | {"active_tablets": len(held)}
    return {"": servers}


def under_replication(view: Balancer, _: Silence) -> Object:
    """Counts replicas, by block too, whether or not their servers live or are blacklisted."""

    def is_short(tablet: Object) -> bool:
        held = [view.block(uuid) for uuid in tablet["replicas"]]
        blocks = view.catalog["config"]["blocks"]
        return len(held) < view.factor or any(held.count(block) < least for block, least in blocks.items())

    tables = view.catalog["tables"]
    short = [
        {"table_uuid": tables[t["table"]]["id"], "tablet_uuid": tablet_id, "underreplicated_placements": [""]}
        for tablet_id, t in view.catalog["tablets"].items()
        if is_short(t)
    ]
    return {"underreplicated_tablets": short}


def entities(view: Balancer, _: Silence) -> Object:
    """A tablet that the masters serve is RUNNING, and has neither `replicas` nor `leader`."""
    tables, keyspace = view.catalog["tables"], "0" * 31 + "1"
    tablets: list[Object] = [
        {"table_id": table_id, "tablet_id": tablet_id, "state": "RUNNING"}
        for table_id, tablet_id in ON_THE_MASTERS.values()
    ]
    for tablet_id, tablet in view.catalog["tablets"].items():
        replicas = [
            {"type": r["type"], "server_uuid": u, "addr": r["address"]} for u, r in tablet["replicas"].items()
        ]
        entry = {"table_id": tables[tablet["table"]]["id"], "tablet_id": tablet_id, "state": "RUNNING"}
        tablets.append(
            entry | {"replicas": replicas} | ({"leader": tablet["leader"]} if tablet["leader"] else {})
        )
    names = {table_id: name for name, (table_id, _) in ON_THE_MASTERS.items()}
    names |= {table["id"]: name for name, table in tables.items()}
    return {
        "keyspaces": [{"keyspace_id": keyspace, "keyspace_name": "system", "keyspace_type": "ycql"}],
        "tables": [
            {"table_id": table_id, "keyspace_id": keyspace, "table_name": name, "state": "RUNNING"}
            for table_id, name in names.items()
        ],
        "tablets": tablets,
    }


OF_THE_LEADER = {
    "/api/v1/cluster-config": cluster_config,
    "/api/v1/tablet-servers": tablet_servers,
    "/api/v1/tablet-under-replication": under_replication,
    "/dump-entities": entities,
}
