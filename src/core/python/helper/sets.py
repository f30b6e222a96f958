"""Makes a set again with its members in the same order, which goes by their hashes and by how the set grew."""

from __future__ import annotations

from itertools import islice, permutations
from typing import Any, Iterator, NamedTuple

from .parts import NotCopied
from .peek import inherited

#: How many members may be put in, over all the ways that are tried.
MAX_WORK = 2000


class Filling(NamedTuple):
    #: The members as they are to be put in, and whether the set makes room for them all first.
    given: list[Any]
    is_presized: bool
    #: What is to come of that.
    order: list[Any]
    size: int

    def members(self) -> Any:
        return dict.fromkeys(self.given) if self.is_presized else self.given

    def gave(self, made: Any) -> bool:
        return made.__sizeof__() == self.size and list(made) == self.order


def goes_by_addresses(members: list[Any]) -> bool:
    return len(members) > 1 and any(inherited(type(each), "__hash__") is object.__hash__ for each in members)


def fillings_for(order: list[Any], size: int) -> Iterator[Filling]:
    turns = (order[at:] + order[:at] for at in range(len(order) or 1))
    for ways in (turns, map(list, permutations(order))):
        for given in islice(ways, 1 + MAX_WORK // (1 + len(order))):
            yield from (Filling(given, is_presized, order, size) for is_presized in (False, True))


def filling_of(value: Any) -> Filling:
    cls, order = type(value), list(value) if type(value) is set or type(value) is frozenset else None
    if order is not None and not goes_by_addresses(order):
        for filling in fillings_for(order, value.__sizeof__()):
            if filling.gave(cls(filling.members())):
                return filling
    raise NotCopied("a copy of its set would be in another order")


def make_set(cls: type, filling: Filling) -> object:
    made = cls(filling.members())
    if not filling.gave(made):
        raise LookupError
    return made


def refill(value: set[Any], filling: Filling) -> None:
    value.clear()
    value.update(filling.members())
