"""What every input has in common, whether it arrives as JSON, a file's row or Python arguments."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema

from memory.errors import Fault, InvalidError

MAX_NESTING = 32
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def check_storable(value: object, levels: int = MAX_NESTING) -> None:
    if levels < 0:
        raise ValueError(f"is nested more than {MAX_NESTING} levels deep")
    if isinstance(value, str) and not is_storable(value):
        raise ValueError("contains a NUL character" if "\x00" in value else "contains half a surrogate pair")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("contains a number that is not finite")
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for item in value:
            check_storable(item, levels - 1)


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is outside the years 1 to 9999 in UTC") from None


def _well_within_the_calendar(moment: datetime) -> datetime:
    if not 1000 <= moment.year <= 9000:
        raise ValueError("should be between the years 1000 and 9000")
    # No place has such an offset, and PostgreSQL refuses it.
    if abs(moment.utcoffset() or timedelta()) >= timedelta(hours=16):
        raise ValueError("should be less than 16 hours from UTC")
    return moment


def _not_a_compact_date(value: object) -> object:
    """Numbers are seconds since 1970, which would put 20301231 in that year."""
    if isinstance(value, str | int | float) and re.fullmatch(r"\d{1,8}(\.0)?", str(value).strip()):
        raise ValueError("should be written like 2030-12-31 or 2030-12-31T18:00:00Z")
    return value


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def json_of_at_most(characters: int) -> AfterValidator:
    def check(value: Any) -> Any:
        try:
            length = len(json.dumps(value, ensure_ascii=False))
        except TypeError as error:
            raise ValueError(str(error)) from None
        if length > characters:
            raise ValueError(f"should be at most {characters} characters of JSON")
        return value

    return AfterValidator(check)


Moment = Annotated[datetime, BeforeValidator(_not_a_compact_date), AfterValidator(_in_utc)]
# It keeps its offset, or its lack of one.
LocalMoment = Annotated[
    datetime, BeforeValidator(_not_a_compact_date), AfterValidator(_well_within_the_calendar)
]
Integer = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
ShortText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=256)]
Name = Annotated[ShortText, StringConstraints(min_length=1)]


class Input(BaseModel):
    """Unknown fields are refused, since a misspelt `user_id` would otherwise pass in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {
            name: field.get_default(call_default_factory=True)
            if value is None and (field := cls.model_fields.get(name)) and not field.is_required()
            else value
            for name, value in values.items()
        }

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        check_storable(value)
        return value

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        """Pydantic publishes a bound under its own name when a validator comes between it and the number."""
        schema = handler(core)
        for field in handler.resolve_ref_schema(schema).get("properties", {}).values():
            for option in field.get("anyOf", [field]):
                option.update({name: option.pop(own) for own, name in _BOUNDS.items() if own in option})
        return schema

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, raising `InvalidError` with the fields at fault."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise invalid_input(error.errors()) from None


def invalid_input(problems: Iterable[Mapping[str, Any]]) -> InvalidError:
    """Pydantic's errors as one of ours, without repeating the input."""
    return InvalidError.of(map(_fault, problems))


def _fault(problem: Mapping[str, Any]) -> Fault:
    message = "unknown field" if problem["type"] == "extra_forbidden" else problem["msg"]
    return Fault(".".join(map(str, problem["loc"])), message.removeprefix("Value error, "))
