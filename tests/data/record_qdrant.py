"""Records tests/data/qdrant/replies.json. Run it in a sandbox that was deployed with QDRANT_BINARY set."""

import json
from pathlib import Path

from harness.namespace import Namespace
from harness.qdrant import Qdrant

PATHS = ["/", "/cluster", "/collections", "/collections/points", "/collections/points/cluster"]

with Namespace("record") as namespace:
    qdrant = Qdrant(namespace).create(size=2).add_collection("points", 2, 1)
    replies = {path: qdrant.call("GET", path).json() for path in PATHS}
(Path(__file__).parent / "qdrant" / "replies.json").write_text(json.dumps(replies, indent=1) + "\n")
