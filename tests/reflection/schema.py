"""Checks a value against config/reflection.schema.json, which uses only the keywords that are known here."""

import json
from pathlib import Path

SCHEMA = json.loads((Path(__file__).resolve().parents[2] / "config/reflection.schema.json").read_text())
TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "null": (type(None),),
}


def check(value, schema=SCHEMA, path="$", closed=True):
    """Returns the keys that the schema describes. Stricter than the schema: a key that it lacks is a fault."""
    described = set(schema.get("properties", ()))
    if "$ref" in schema:
        described |= check(value, SCHEMA["$defs"][schema["$ref"].split("/")[-1]], path, closed=False)
    kinds = schema.get("type", list(TYPES))
    assert any(type(value) in TYPES[kind] for kind in ([kinds] if isinstance(kinds, str) else kinds)), (path, value)
    assert value in schema.get("enum", [value]), (path, value)
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            check(item, schema["items"], f"{path}[{index}]")
    if isinstance(value, dict):
        assert set(schema.get("required", ())) <= set(value), (path, "lacks a key")
        assert not closed or set(value) <= described, (path, set(value) - described)
        for key in set(value) & set(schema.get("properties", ())):
            check(value[key], schema["properties"][key], f"{path}.{key}")
    return described
