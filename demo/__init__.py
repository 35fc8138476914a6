"""Creates a Valkey cluster, then rolls it and drains a node under load. Run it with `./dev demo`."""
