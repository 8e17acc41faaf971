"""Results, whose attributes are the JSON fields of the commands. `vars(result)` gives them as a dict."""

from __future__ import annotations

import json
from decimal import Decimal
from inspect import get_annotations
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import Pattern

# No limit that Python sets on the digits of an integer is lower than this.
_SAFE_DIGITS = 640
_DECODER = json.JSONDecoder(parse_int=lambda text: int(text if len(text) < _SAFE_DIGITS else Decimal(text)))


def _shown(value: object) -> str:
    """Like repr, which refuses an integer of more than 4,300 digits."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return str(Decimal(value)) if type(value) is int else repr(value)


class Result(SimpleNamespace):
    """The fields of one JSON line. A field that does not apply is None."""

    # A line may leave out a field that does not apply.
    _blank_fields: ClassVar[dict[str, None]] = {}

    def __init_subclass__(cls) -> None:
        cls._blank_fields = cls._blank_fields | dict.fromkeys(get_annotations(cls))

    @classmethod
    def from_json(cls, line: str) -> Self:
        """Read a line that the matching command printed with --json."""
        return cls(**cls._blank_fields | _DECODER.decode(line))

    def __repr__(self) -> str:
        fields = (
            f"{name}={_shown(value)}" for name, value in vars(self).items() if value not in (None, "", [])
        )
        return f"{type(self).__name__}({', '.join(fields)})"


class Fate(Result):
    """What a pattern ends up as.

    `fate` is "still-life", "oscillator", "spaceship", "dies", "stabilises", "gun", "puffer", "grows" or
    "unknown". If it is unknown, `stopped` names the limit that was met.
    """

    fate: str
    start: int | None
    period: int | None
    dx: int | None
    dy: int | None
    dies_at: int | None
    searched: int | None
    stopped: str | None
    growth_trend_estimate: str | None
    growth_degree: int | None
    growth_coefficient: float | None
    growth_fraction: str | None
    engines: list[dict[str, int]] | None
    regular_from: int | None
    escapes: list[dict[str, Any]] | None
    proved_by: str | None


class Identity(Fate):
    """All that `lifequery identify` says of a pattern. `left_out` names what would have outlasted the limits."""

    file: str
    name: str | None
    author: str | None
    rule: str
    catagolue_rule: str | None
    population: int
    states: dict[str, int] | None
    width: int
    height: int
    speed: str | None
    unreduced_speed: str | None
    direction: str | None
    slope: str | None
    lifespan: int | None
    final_population: int | None
    peak_population: int | None
    peak_generation: int | None
    min_population: int | None
    max_population: int | None
    cycle_width: int | None
    cycle_height: int | None
    mod: int | None
    symmetry: str | None
    kinetic_symmetry: str | None
    symmetry_symbol: str | None
    heat: float | None
    temperature: float | None
    volatility: float | None
    strict_volatility: float | None
    rotor_cells: int | None
    stator_cells: int | None
    rule_min: str | None
    rule_max: str | None
    totalistic_rule_min: str | None
    totalistic_rule_max: str | None
    apgcode: str | None
    census: dict[str, int] | None
    objects: list[dict[str, Any]] | None
    output: list[dict[str, Any]] | None
    streams: list[dict[str, Any]] | None
    kind: str | None
    linear_code: str | None
    input: dict[str, Any] | None
    apparatus: dict[str, int] | None
    circuit: dict[str, Any] | None
    growth_per_period: float | None
    growth_exponent_estimate: float | None
    left_out: list[str]
    left_out_reasons: list[str] | None


class Part(Fate):
    """One independent part of a pattern. `pattern` has its cells, in their place."""

    apgcode: str | None
    name: str | None
    population: int
    box: dict[str, int]
    rle: str | None
    pattern: Pattern


class Match(Result):
    """A place at which a needle stands, after it was run for `phase` generations and then turned."""

    x: int
    y: int
    phase: int
    orientation: str


class Haul(Result):
    """The result of a soup search. `census` has the count of each apgcode, and `samples` some soups that leave it."""

    format: int
    rule: str
    symmetry: str
    ranges: list[dict[str, Any]]
    soups: int
    census: dict[str, int]
    samples: dict[str, list[str]]
    growing: list[dict[str, Any]]
    undecided: list[str]
    longest: dict[str, Any] | None
    growth_exponent_estimates: dict[str, float] | None
    max_gens: int | None
    max_population: int | None


class Find(Result):
    """A spaceship or an oscillator that a search of rules found. Only an exhaustive search gives a range."""

    rule: str
    period: int
    dx: int
    dy: int
    population: int
    rle: str
    rule_min: str | None
    rule_max: str | None
    free_transitions: int | None


class Circuit(Result):
    """The figures of a reflector, an eater or a conduit with one input."""

    period: int
    inputs_per_cycle: int
    repeat_time: int | None
    overclock: list[int]
    repeat_time_glider_eaten: int | None
    turn: int | None
    colour: str | None
    name: str | None
    offset: list[int] | None
    input: dict[str, Any]
    outputs: list[dict[str, Any]]
    population: int
    width: int
    height: int


class Step(Result):
    """One step of a synthesis. Its ships are in their order of arrival."""

    step: int
    x: int
    y: int
    ships: list[dict[str, Any]]
    target: str | None
    targets: dict[str, int]
    fate: str
    product: str | None
    clean: bool
    census: dict[str, int]
    from_infinity: bool
    slow: bool
    generations: int | None


class Synthesis(Result):
    """The steps of a sheet. `recipe` has the numbers of those that make `product` from `gliders` and all that is `given`."""

    steps: list[Step]
    step_count: int
    product: str | None
    name: str | None
    gliders: int | None
    given: list[str]
    recipe: list[int]
    stray_cells: int
