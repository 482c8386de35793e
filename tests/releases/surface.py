"""What a program can rely on, as one line for each route, field, argument, flag, page and Python name.

A line that ends in " is required" names something that a caller must give. Every other line names something
that is offered.
"""

import dataclasses
import importlib
import inspect

from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import get_resolver
from pydantic import BaseModel

from memory.api import api
from memory.mcp.tools import TOOLS

REQUIRED = " is required"
PUBLIC_MODULES = ("memory.retrieval", "memory.curation", "memory.agent", "memory.transfer", "memory.errors")


def describe_surface():
    return {*_routes(), *_tools(), *_commands(), *_pages(get_resolver()), *_python()}


def breaks(released, current):
    """What is no longer offered, and what a released caller would now have to give."""
    gone = {line for line in released - current if not line.endswith(REQUIRED)}
    demanded = {
        line
        for line in current - released
        if line.endswith(REQUIRED) and line.removesuffix(REQUIRED).rpartition(" ")[0] in released
    }
    return sorted(gone | demanded)


def _routes():
    document = api.get_openapi_schema()
    definitions = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield (route := f"route {method.upper()} {path}")
            for parameter in operation["parameters"]:
                name = f"{route} {parameter['in']}:{parameter['name']}"
                yield from _schema(name, parameter["schema"], definitions, is_input=True)
                yield from [name + REQUIRED] * parameter["required"]
            bodies = {"body": operation.get("requestBody", {}), **operation["responses"]}
            for name, body in bodies.items():
                for content in body.get("content", {}).values():
                    yield from _schema(f"{route} {name}", content["schema"], definitions, name == "body")


def _schema(name, schema, definitions, is_input, within=()):
    yield name
    if reference := schema.get("$ref", "").rpartition("/")[2]:
        if reference not in within:
            yield from _schema(name, definitions[reference], definitions, is_input, (*within, reference))
        return
    if "type" in schema and (is_input or schema["type"] != "null"):
        yield f"{name} : {schema['type']}"
    yield from (f"{name} = {value}" for value in schema.get("enum", []))
    yield from (f"{name} {field}{REQUIRED}" for field in schema.get("required", []) if is_input)
    parts = [(name, part) for part in schema.get("anyOf", [])]
    parts += [(f"{name} []", schema["items"])] if "items" in schema else []
    parts += [(f"{name} {field}", part) for field, part in schema.get("properties", {}).items()]
    for part_name, part in parts:
        yield from _schema(part_name, part, definitions, is_input, within)


def _tools():
    for name, tool in TOOLS.items():
        schema = tool.arguments.model_json_schema()
        yield from _schema(f"tool {name}", schema, schema.get("$defs", {}), is_input=True)


def _commands():
    of_django = {action.dest for action in BaseCommand().create_parser("emr", "any")._actions}
    for name, app in get_commands().items():
        if app not in ("memory", "bench"):
            continue
        yield (command := f"command {name}")
        actions = load_command_class(app, name).create_parser("emr", name)._actions
        for position, action in enumerate(sorted(actions, key=lambda one: bool(one.option_strings))):
            for flag in (action.option_strings or [f"#{position}"]) * (action.dest not in of_django):
                yield f"{command} {flag}"
                yield from [f"{command} {flag}{REQUIRED}"] * action.required
                yield from (f"{command} {flag} = {choice}" for choice in action.choices or [])


def _pages(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        if not hasattr(entry, "url_patterns"):
            yield f"page {prefix}{entry.pattern}"
        elif entry.namespace != "api":
            yield from _pages(entry, f"{prefix}{entry.pattern}")


def _python():
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value, label = getattr(module, name), f"python {module.__name__}.{name}"
            yield label
            if inspect.isclass(value):
                yield from _class(label, value)
            if inspect.isfunction(value) or dataclasses.is_dataclass(value):
                yield from _parameters(label, value)


def _class(label, kind):
    if issubclass(kind, Exception):
        yield from (f"{label} is a {base.__name__}" for base in kind.__mro__[1:-2])
        yield from (f"{label} {name} = {getattr(kind, name, None)}" for name in ("code", "status"))
        return
    yield from (f"{label} .{name}" for name in dir(kind) if name[0] != "_" and name not in dir(BaseModel))
    for name, field in getattr(kind, "model_fields", {}).items():
        yield f"{label} {name}"
        yield from [f"{label} {name}{REQUIRED}"] * field.is_required()


def _parameters(label, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{label} #{position} = {parameter.name}"
        if parameter.kind != parameter.POSITIONAL_ONLY:
            yield f"{label} {parameter.name}"
        if parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD:
            yield f"{label} {parameter.name}{REQUIRED}"
