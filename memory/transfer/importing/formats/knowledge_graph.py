"""The MCP reference memory server's entities and relations."""

from typing import Any

from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "MCP memory server"
# What its `read_graph` returns has these two lists, whose rows do not say their kind.
LISTS = ("entities", "relations")


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return _kind_of(first) in ("entity", "relation") and "content" not in first


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        match fields | {"type": _kind_of(fields)}:
            case {"type": "entity", "name": str(name), "observations": list(observations), **others}:
                if not observations:
                    parsed.leave_out(place, "is an entity without observations")
                for observation in observations:
                    parsed.add(place, {"content": observation, "subject": name, "metadata": others}, name)
            case {"type": "relation", "from": str(source), "to": str(target), "relationType": str(verb)}:
                content = f"{source} {verb.replace('_', ' ')} {target}"
                others = {key: value for key, value in fields.items() if key != "type"}
                parsed.add(place, {"content": content, "subject": source, "metadata": others}, source)
            case _:
                parsed.reject(
                    place,
                    "should be an entity (name, observations) or a relation (from, to, relationType)",
                )


def _kind_of(fields: dict[str, Any]) -> object:
    implied = "entity" if "observations" in fields else "relation" if "relationType" in fields else None
    return fields.get("type", implied)
