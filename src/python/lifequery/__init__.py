"""Proved answers about Game of Life patterns: period, glide, death, parts and far futures.

>>> import lifequery as lq
>>> lq.Pattern("bo$2bo$3o!").identify().speed
'c/4'
>>> lq.Pattern.builtin("gosper-glider-gun")[30 * 10**9].population
5000000036
"""

from typing import Final

from ._native import Pattern, Rule, identify_all, rule_range, search_rules, soups
from .results import Circuit, Fate, Find, Haul, Identity, Match, Part, Step, Synthesis

ORIENTATIONS: Final = (
    "identity",
    "rotate-90",
    "rotate-180",
    "rotate-270",
    "flip-x",
    "flip-y",
    "swap-xy",
    "swap-xy-flip",
)
"""The names that `Pattern.transform` takes."""

__all__ = [
    "ORIENTATIONS",
    "Circuit",
    "Fate",
    "Find",
    "Haul",
    "Identity",
    "Match",
    "Part",
    "Pattern",
    "Rule",
    "Step",
    "Synthesis",
    "identify_all",
    "rule_range",
    "search_rules",
    "soups",
]
