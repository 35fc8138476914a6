"""Passwords and TLS, and changing them while clients write."""

import socket
import ssl
import subprocess

import pytest
from valkey.exceptions import AuthenticationError

from harness.checker import promise_kept
from harness.data import fill, missing
from harness.servers import CLIENT_ERRORS, PORT, SENTINEL_PORT
from harness.wait import until

pytestmark = pytest.mark.long

# The kubelet takes up to a minute and a half to bring a changed Secret into a pod.
SECRET_SYNC_SECONDS = 150


def accepting(valkey, password):
    """For each server, whether it lets a new client in."""

    def accepts(pod):
        try:
            return valkey.server(pod, password=password).ping()
        except AuthenticationError:
            return False

    return {accepts(pod) for pod in valkey.pods() + valkey.sentinels()}


def test_a_new_password_takes_effect_without_a_restart_and_the_operator_stays_in_control(valkey, namespace):
    """I1"""
    old, new = "first-password", 'second "pass" word\'s'
    secrets = namespace["secrets"]
    secrets.create({"metadata": {"name": "mine"}, "stringData": {"username": "default", "password": old}})
    valkey.password = old
    valkey.create_one_shard(auth={"secretName": "mine"})
    running = valkey.incarnations()

    with promise_kept(valkey):
        secrets.patch("mine", {"stringData": {"password": new, "previousPassword": old}})
        until("all take the new password", lambda: accepting(valkey, new) == {True}, SECRET_SYNC_SECONDS)
        assert accepting(valkey, old) == {True}
        valkey.password = new
        secrets.patch("mine", {"data": {"previousPassword": None}})
        until("none takes the old one", lambda: accepting(valkey, old) == {False}, SECRET_SYNC_SECONDS)
    assert valkey.incarnations() == running

    with promise_kept(valkey):  # a stale credential would show only when replication reconnects
        primary = valkey.wait_ready().primary()
        assert namespace.evict(primary).granted
        valkey.wait_replaced([primary])


def test_auth_and_the_network_policy_can_be_turned_off(cluster, namespace):
    cluster.create_one_shard(auth={"disabled": True}, networkPolicy={"disabled": True})

    assert cluster.password is None
    assert missing(cluster, fill(cluster)) == []
    assert namespace["networkpolicies"].all() == []


def new_certificate(directory, name, *options):
    key_type = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
    files = ["-keyout", f"{name}.key", "-out", f"{name}.crt", "-subj", f"/CN={name}"]
    command = ["openssl", "req", "-config", "/dev/null", "-x509", "-days", "1", *key_type, *files, *options]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)


def issue(directory, namespace):
    """A fresh certificate from the CA in `directory`, as the data of a TLS Secret."""
    names = f"subjectAltName=DNS:*.cache-members.{namespace.name}.svc"
    new_certificate(directory, "tls", "-CA", "ca.crt", "-CAkey", "ca.key", "-addext", names)
    return {name: (directory / name).read_text() for name in ("ca.crt", "tls.crt", "tls.key")}


def served_certificates(valkey):
    context = ssl.create_default_context(cafile=valkey.ca_file)

    def served(pod, port):
        with (
            socket.create_connection((pod.ip, port), timeout=3) as plain,
            context.wrap_socket(plain, server_hostname=valkey.host(pod)) as secure,
        ):
            return secure.getpeercert(binary_form=True)

    return {served(pod, PORT) for pod in valkey.pods()} | {
        served(p, SENTINEL_PORT) for p in valkey.sentinels()
    }


def test_tls_covers_clients_and_members_and_a_renewal_restarts_no_data_server(valkey, namespace, tmp_path):
    as_authority = ["-addext", "basicConstraints=critical,CA:TRUE", "-addext", "keyUsage=keyCertSign"]
    new_certificate(tmp_path, "ca", *as_authority)
    secret = {
        "metadata": {"name": "tls"},
        "type": "kubernetes.io/tls",
        "stringData": issue(tmp_path, namespace),
    }
    namespace["secrets"].create(secret)
    valkey.ca_file = str(tmp_path / "ca.crt")
    valkey.create_one_shard(tls={"secretName": "tls"})
    primary, running = valkey.primary(), {(pod.uid, pod.restarts) for pod in valkey.pods()}

    assert valkey.setting("tls-replication") == {"yes"}
    with pytest.raises(CLIENT_ERRORS):
        valkey.server(primary, ssl=False).ping()

    with promise_kept(valkey):
        renewed = issue(tmp_path, namespace)
        namespace["secrets"].patch("tls", {"stringData": renewed})
        until(
            "every server presents the new certificate",
            lambda: served_certificates(valkey) == {ssl.PEM_cert_to_DER_cert(renewed["tls.crt"])},
            SECRET_SYNC_SECONDS,
            tolerating=(OSError,),
        )
        assert {(pod.uid, pod.restarts) for pod in valkey.pods()} == running

        valkey.wait_ready()
        assert namespace.evict(primary).granted
        valkey.wait_replaced([primary])
