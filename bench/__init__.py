"""Measures Shardwarden beside what one would otherwise use. Run it with `./dev bench`."""
