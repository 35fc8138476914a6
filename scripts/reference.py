"""Turns the CustomResourceDefinitions on standard input into docs/reference.md on standard output."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import yaml

Schema = dict[str, Any]


def type_of(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if schema.get("type") == "array":
        return f"list of {type_of(schema['items'])}"
    if "additionalProperties" in schema:
        return f"map of {type_of(schema['additionalProperties'])}"
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    return str(schema.get("type", "number or string"))


def rows(schema: Schema, prefix: str) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        if "description" not in field:  # declared only so that a rule can refuse it
            continue
        default = f"`{json.dumps(field['default'])}`" if field.get("default", {}) != {} else ""
        need = "required" if name in schema.get("required", []) else default
        description = field["description"].replace("<", "&lt;").replace("*", "\\*")
        yield f"| `{prefix}{name}` | {type_of(field)} | {need} | {description} |"
        yield from rows(field.get("items", field), f"{prefix}{name}{'[]' * ('items' in field)}.")


def print_table(title: str, lead: str, lines: list[str]) -> None:
    print(
        f"\n## {title}\n\n{lead}\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|", *lines, sep="\n"
    )


def main() -> None:
    kinds = {
        crd["spec"]["names"]["kind"]: crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        for crd in yaml.safe_load_all(sys.stdin)
    }
    specs = {kind: list(rows(schema["properties"]["spec"], "")) for kind, schema in kinds.items()}
    shared = [row for row in next(iter(specs.values())) if all(row in spec for spec in specs.values())]
    print("# API reference\n\nAll kinds are namespaced, in `shardwarden.io/v1alpha1`.")
    print("`./dev generate` writes this page from the C++ types, and `kubectl explain` says the same.")
    print_table("Every kind's spec", "The kinds' own fields follow.", shared)
    for kind, spec in specs.items():
        print_table(kind, kinds[kind]["description"], [row for row in spec if row not in shared])
    status = next(iter(kinds.values()))["properties"]["status"]
    print_table("Every kind's status", "Only the operator writes it.", list(rows(status, "")))


if __name__ == "__main__":
    main()
