"""The sandbox's API server, over kept-alive connections: forking kubectl costs more CPU than we have."""

import json
import os
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import urllib3

Object = dict[str, Any]

OUR_PLURALS = (
    "valkeyclusters",
    "valkeysentinels",
    "solrclouds",
    "clickhouseclusters",
    "qdrantclusters",
    "yugabyteclusters",
)
GROUPS = {
    "deployments": "apis/apps/v1",
    "statefulsets": "apis/apps/v1",
    "customresourcedefinitions": "apis/apiextensions.k8s.io/v1",
    "jobs": "apis/batch/v1",
    "validatingwebhookconfigurations": "apis/admissionregistration.k8s.io/v1",
    "leases": "apis/coordination.k8s.io/v1",
    "networkpolicies": "apis/networking.k8s.io/v1",
    "poddisruptionbudgets": "apis/policy/v1",
    **dict.fromkeys(OUR_PLURALS, "apis/shardwarden.io/v1alpha1"),
}


class ApiError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message


def sandbox_state() -> Path:
    """Credentials come from here and never from a kubeconfig, so no real cluster can be reached."""
    if "SANDBOX_STATE" not in os.environ:
        raise RuntimeError("this runs only in the sandbox: use './dev test' or './dev e2e'")
    return Path(os.environ["SANDBOX_STATE"])


@cache
def _connections() -> urllib3.HTTPSConnectionPool:
    pki = sandbox_state() / "pki"
    return urllib3.HTTPSConnectionPool(
        "10.200.0.1",
        6443,
        maxsize=16,
        retries=False,
        ca_certs=str(pki / "ca.crt"),
        cert_file=str(pki / "admin.crt"),
        key_file=str(pki / "admin.key"),
    )


def _call(method: str, url: str, body: Object | None = None, media: str = "application/json") -> bytes:
    response = _connections().request(method, url, json=body, headers={"Content-Type": media}, timeout=60)
    if response.status >= 400:
        is_status = response.data.startswith(b"{")  # an unknown path gets plain text
        raise ApiError(response.status, response.json()["message"] if is_status else response.data.decode())
    return response.data


def _json(method: str, url: str, body: Object | None = None, media: str = "application/json") -> Object:
    result: Object = json.loads(_call(method, url, body, media))
    return result


def api_server_metric(series: str) -> float:
    """The sum over the lines that begin so."""
    lines = _call("GET", "/metrics").decode().splitlines()
    return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(series))


def name_of(obj: Object) -> str:
    return str(obj["metadata"]["name"])


def revision(obj: Object) -> int:
    return int(obj["metadata"]["resourceVersion"])


def condition(obj: Object, kind: str) -> Object:
    """The condition of that type, or an empty one."""
    return next((c for c in obj.get("status", {}).get("conditions", []) if c["type"] == kind), {})


class Resource:
    """One kind of object in one namespace, or cluster-wide."""

    def __init__(self, plural: str, namespace: str | None = None, group: str = "") -> None:
        scope = f"/namespaces/{namespace}" if namespace else ""
        self.url = f"/{group or GROUPS.get(plural, 'api/v1')}{scope}/{plural}"

    def get(self, name: str) -> Object:
        return _json("GET", f"{self.url}/{name}")

    def find(self, name: str) -> Object | None:
        try:
            return self.get(name)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def text(self, path: str) -> str:
        return _call("GET", f"{self.url}/{path}").decode(errors="replace")

    def all(self, selector: str = "") -> list[Object]:
        return list(_json("GET", f"{self.url}?labelSelector={selector}")["items"])

    def names(self) -> set[str]:
        return {name_of(obj) for obj in self.all()}

    def create(self, obj: Object, dry_run: bool = False) -> Object:
        return _json("POST", f"{self.url}?fieldValidation=Strict{'&dryRun=All' * dry_run}", obj)

    def post(self, path: str, body: Object) -> Object:
        return _json("POST", f"{self.url}/{path}", body)

    def patch(self, name: str, change: Object) -> Object:
        url = f"{self.url}/{name}?fieldValidation=Strict"
        return _json("PATCH", url, change, "application/merge-patch+json")

    def delete(self, name: str, **options: object) -> None:
        _call("DELETE", f"{self.url}/{name}", options or None)

    def delete_all(self, **options: object) -> None:
        """A page at a time, since the API server gives a call one minute."""
        rest = ""
        while True:
            page = _json(
                "DELETE", f"{self.url}?{urlencode({'limit': 100, 'continue': rest})}", options or None
            )
            if not (rest := page["metadata"].get("continue")):
                return


class Change(NamedTuple):
    revision: int
    deleted: bool
    obj: Object


class Watch:
    """A live copy of a resource's objects, with every change that was seen. It outlives the API server."""

    def __init__(self, resource: Resource) -> None:
        self.objects: dict[str, Object] = {}
        self.history: list[Change] = []
        self._resource = resource
        self._closing = threading.Event()
        self._open()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        while self._thread.is_alive():
            with suppress(OSError, RuntimeError, ValueError):  # the stream has ended already
                self._stream.shutdown()
            self._thread.join(0.1)

    def _open(self) -> None:
        listing = _json("GET", self._resource.url)
        self.history += [Change(revision(obj), False, obj) for obj in listing["items"]]
        self.objects = {name_of(obj): obj for obj in listing["items"]}
        query = f"watch=true&timeoutSeconds=7200&resourceVersion={revision(listing)}"
        self._stream = _connections().request("GET", f"{self._resource.url}?{query}", preload_content=False)

    def _follow(self) -> None:
        while True:
            with suppress(urllib3.exceptions.HTTPError, ValueError):  # a closed stream may end in mid-line
                for line in self._stream:
                    event = json.loads(line)
                    if event.get("type", "ERROR") != "ERROR":
                        self._record(event["object"], deleted=event["type"] == "DELETED")
            if self._closing.wait(0.2):
                return
            with suppress(urllib3.exceptions.HTTPError, ApiError):
                self._open()

    def _record(self, obj: Object, deleted: bool) -> None:
        objects = {**self.objects, name_of(obj): obj}  # a copy, so that readers need no lock
        if deleted:
            del objects[name_of(obj)]
        self.history.append(Change(revision(obj), deleted, obj))
        self.objects = objects
