"""Makes a volume for each scheduled claim of the classes in etc/storage.yaml; removes released ones."""

import json
import shutil
import ssl
import threading
import time
import traceback
from collections.abc import Callable
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Object = dict[str, Any]

VOLUMES = Path("/srv/volumes")
PINNED, SHARED = "sandbox/local", "sandbox/shared"
PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"

tls = ssl.create_default_context(cafile="/srv/pki/ca.crt")
tls.load_cert_chain("/srv/pki/admin.crt", "/srv/pki/admin.key")


def call(method: str, path: str, body: Object | None = None) -> HTTPResponse:
    data = json.dumps(body).encode() if body else None
    headers = {"Content-Type": "application/json"}
    request = Request(f"https://10.200.0.1:6443/api/v1/{path}", data, headers, method=method)
    response: HTTPResponse = urlopen(request, context=tls)
    return response


def source(provisioner: str, directory: Path, node: str) -> Object:
    if provisioner == SHARED:
        return {"hostPath": {"path": str(directory)}}
    on_node = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
    return {
        "local": {"path": str(directory)},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [on_node]}]}},
    }


def provision(claim: Object) -> None:
    metadata, spec = claim["metadata"], claim["spec"]
    annotations = metadata.get("annotations", {})
    node = annotations.get("volume.kubernetes.io/selected-node")
    provisioner = annotations.get("volume.kubernetes.io/storage-provisioner")
    if spec.get("volumeName") or not node or provisioner not in (PINNED, SHARED):
        return
    directory = VOLUMES / f"pvc-{metadata['uid']}"
    directory.mkdir(exist_ok=True)
    directory.chmod(0o777)
    volume = {
        "metadata": {"name": directory.name, "annotations": {PROVISIONED_BY: provisioner}},
        "spec": {
            "capacity": spec["resources"]["requests"],
            "accessModes": spec["accessModes"],
            "storageClassName": spec["storageClassName"],
            "persistentVolumeReclaimPolicy": "Delete",
            "claimRef": {key: metadata[key] for key in ("namespace", "name", "uid")},
            **source(provisioner, directory, node),
        },
    }
    call("POST", "persistentvolumes", volume).close()


def reclaim(volume: Object) -> None:
    metadata = volume["metadata"]
    if (
        volume["status"].get("phase") == "Released"
        and volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
        and metadata.get("annotations", {}).get(PROVISIONED_BY) in (PINNED, SHARED)
    ):
        shutil.rmtree(VOLUMES / metadata["name"], ignore_errors=True)
        call("DELETE", f"persistentvolumes/{metadata['name']}").close()


def handle_once(handle: Callable[[Object], None], obj: Object) -> None:
    try:
        handle(obj)
    except HTTPError as error:
        if error.code not in (404, 409):  # an earlier event for the same object did the work
            raise


def watch(resource: str, handle: Callable[[Object], None]) -> None:
    """Each new watch replays every object, which also retries whatever failed."""
    while True:
        try:
            for line in call("GET", f"{resource}?watch=true&resourceVersion=0"):
                event = json.loads(line)
                if event["type"] in ("ADDED", "MODIFIED"):
                    handle_once(handle, event["object"])
        except (OSError, HTTPException):
            traceback.print_exc()
            time.sleep(1)


if __name__ == "__main__":
    threading.Thread(target=watch, args=("persistentvolumes", reclaim)).start()
    watch("persistentvolumeclaims", provision)
