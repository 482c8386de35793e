"""The MCP reference memory server's entities and relations."""

from typing import Any

from memory.transfer.importing.parsed_files import ParsedFiles, Place

NAME = "MCP memory server"


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return first.get("type") in ("entity", "relation") and "content" not in first


def read(parsed: ParsedFiles, rows: list[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any]) -> None:
    bare = 0
    for place, fields in rows:
        match fields:
            case {"type": "entity", "name": str(name), "observations": list(observations), **others}:
                bare += not observations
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
    if bare:
        parsed.notes.append(f"Entities without observations, which give no memory: {bare}.")
