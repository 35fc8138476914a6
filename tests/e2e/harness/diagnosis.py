"""What a person needs to see when something in a namespace went wrong."""

from collections.abc import Iterator
from contextlib import suppress

import yaml

from harness import shardwarden
from harness.kube import OUR_PLURALS, ApiError, name_of
from harness.namespace import Namespace


def leaks(namespace: Namespace) -> list[str]:
    """The places that show one of the passwords in the namespace's Secrets."""
    secrets = namespace["secrets"].all("app.kubernetes.io/managed-by=shardwarden")
    passwords = {namespace.secret(name_of(secret)).get("password", "") for secret in secrets}
    generated = [password for password in passwords if len(password) >= 32]
    if not generated:
        return []
    plurals = (*OUR_PLURALS, "pods", "events", "configmaps", "jobs")
    places = {plural: namespace[plural].text("") for plural in plurals}
    places["the operator's log"] = "\n".join(shardwarden.logs())
    for pod in namespace.pods():
        with suppress(ApiError):  # it has not started, or has ended
            places[f"the log of {pod.name}"] = namespace["pods"].text(f"{pod.name}/log")
    return [place for place, text in places.items() if any(password in text for password in generated)]


def diagnose(namespace: Namespace) -> Iterator[tuple[str, str]]:
    """Yields titled sections of text."""
    for resource in (one for plural in OUR_PLURALS for one in namespace[plural].all()):
        shown = {"spec": resource["spec"], "status": resource.get("status")}
        yield name_of(resource), yaml.safe_dump(shown, default_flow_style=None, width=200)
    yield "pods", namespace.kubectl("get", "pods", "--output=wide", "--label-columns=shardwarden.io/role")
    routine = (" Pulled:", " Created:", " WaitForFirstConsumer:", " ExternalProvisioning:")
    events = [event for event in namespace.events() if not any(word in event for word in routine)]
    yield "events", "\n".join(events[-40:])
    for pod in namespace.pods():
        with suppress(ApiError):  # it has not started, or its node is off
            yield f"log of {pod.name}", namespace["pods"].text(f"{pod.name}/log?tailLines=12")
    log = shardwarden.logs()
    yield (
        "operator log",
        "\n".join(
            [line for line in log if namespace.name in line and "labelling" not in line][-80:] or log[-40:]
        ),
    )
    yield (
        "operator pods",
        "\n".join(f"{p.name} on {p.node}: {p.restarts} restarts" for p in shardwarden.pods()),
    )
