"""The web server of both kinds of server, and the one metric that they report."""

import json
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from yb_net import Object, spawn


def serve_pages(host: str, port: int, page: Callable[[str], tuple[int, object]]) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version, wbufsize = "HTTP/1.1", -1

        def do_GET(self) -> None:
            status, content = page(self.path)
            body = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response_only(status)
            self.send_header("Content-Type", "text/plain")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    spawn(ThreadingHTTPServer((host, port), Handler).serve_forever, 60)


def lag_metric(tablet_id: str, table: str, seconds: float) -> Object:
    """An element of /metrics?metrics=follower_lag_ms, whose parameter selects names by substring.

    The parameter: src/yb/server/default-path-handlers.cc (03d1396c). The shape: src/yb/util/metric_entity.cc
    (no commit). The value: src/yb/consensus/raft_consensus.cc (no commit), where it is 0 on a leader, and
    elsewhere the age of the last message accepted from one. So it tells of contact, and not of a backlog.
    """
    metrics = [{"name": "follower_lag_ms", "value": int(1000 * seconds)}]
    return {"type": "tablet", "id": tablet_id, "attributes": {"table_name": table}, "metrics": metrics}
