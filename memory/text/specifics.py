"""The numbers, addresses and identifiers of a text: the things that a model invents most convincingly."""

from collections.abc import Iterable, Iterator
from itertools import count

import regex

from memory.text.terms import fold

_LIST_MARKER = regex.compile(r"(?m)^\s*(\d{1,2})[.)](?=\s+\S)")
_ALPHANUMERIC = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]]+"
_TOKEN = regex.compile(
    rf"(?:(?<![\w-])-(?=\d))?{_ALPHANUMERIC}(?:(?:[-_.:/@=?&]+|(?<=\d),(?=\d)){_ALPHANUMERIC})*", regex.V1
)
_CODE = regex.compile(r"`+([^`]+)`+")
_CAMEL_CASE = regex.compile(r"\p{Ll}\p{Lu}")
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_LEADING_ZEROS = regex.compile(r"^0+(?=\d(?::\d\d)*$)")
_ORDINAL = regex.compile(r"(?<=^\d+)(?:st|nd|rd|th)$")
_DECORATION = regex.compile(r"^v(?=\d+\.\d)|(?<=^\d+)\.00$")
# Written together or apart, these say the same: osprey:8471, 90-day, 5GB, 3-5.
_COMPOSITES = regex.compile(
    r"(?P<part>[^:]*[\p{L}.][^:]*):(?P<part>\d+)"
    r"|(?P<part>[\d.:]+)-?(?P<part>\p{L}+)(?:-old)?"
    r"|(?P<part>\d[\d.:]*)-(?P<part>\d[\d.:]*)"
)
_PROSE = regex.compile(
    r"(?:well|non|re|pre|co|self|long|short|high|low|so|follow)-\p{L}+|\p{L}+-(?:based|related|specific|time)"
    r"|up-to-date|e\.g|i\.e|[ap]\.m|and/or"
)
# Not "one", which is as often a pronoun.
_SMALL = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_LARGE = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBER_WORDS = {
    **{word: str(n) for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split(), start=2)},
    **{word: str(10 * n) for n, word in enumerate(_LARGE.split(), start=2)},
    "thousand": "1000",
    "million": "1000000",
    "billion": "1000000000",
}


def unsupported_specifics(text: str, sources: Iterable[str]) -> list[str]:
    """Those of `text` that no source has. They are compared whole: 847 is not in 8471."""
    known = {form for source in sources for token in _TOKEN.findall(source) for form in _forms(token)}
    known |= {"1"} if "one" in known else set()
    as_code = {token for code in _CODE.findall(text) for token in _TOKEN.findall(code)}
    specifics = (
        token
        for token in _TOKEN.findall(_without_list_markers(text))
        if token in as_code or _is_specific(token)
    )
    return list(dict.fromkeys(token for token in specifics if not _is_known(_plain(token), known)))


def _without_list_markers(text: str) -> str:
    """Only those that count up from 1, since a line may also start with a port and a full stop."""
    places = count(1)
    return _LIST_MARKER.sub(lambda marker: "" if int(marker[1]) == next(places) else marker[0], text)


def _is_specific(token: str) -> bool:
    plain = _plain(token)
    return (
        plain == "localhost"
        or bool(_CAMEL_CASE.search(token))
        or not (plain.isalpha() or _PROSE.fullmatch(plain))
    )


def _plain(token: str) -> str:
    plain = _LEADING_ZEROS.sub("", _ORDINAL.sub("", _THOUSANDS.sub("", fold(token))))
    plain = _DECORATION.sub("", plain)
    tens, _, units = plain.partition("-")
    if tens in _LARGE.split() and units in _SMALL.split()[:8]:
        return str(int(_NUMBER_WORDS[tens]) + int(_NUMBER_WORDS[units]))
    return _NUMBER_WORDS.get(plain, plain)


def _forms(token: str) -> Iterator[str]:
    """A source's token whole, and the parts of it that could be quoted alone."""
    yield (plain := _plain(token))
    if composite := _COMPOSITES.fullmatch(plain):
        parts = composite.captures("part")
    else:
        parts = regex.split(r"[/@=?&]+|:(?=/)" if regex.search("[/@=]", plain) else "[-_,]", plain)
    for part in parts:
        if part and part != plain:
            yield from _forms(part)


def _is_known(plain: str, known: set[str]) -> bool:
    if plain in known:
        return True
    composite = _COMPOSITES.fullmatch(plain)
    return bool(composite) and all(
        {part, f"{part}s"} & known for part in map(_plain, composite.captures("part") if composite else [])
    )
