"""What one object looks like at one moment."""

from __future__ import annotations

from typing import Any, Callable, Optional, Sequence, Tuple, Union

from .peek import split

# How far the syntax says that a cell goes with a name. The same scale is in use.ts.
LOOKS, ASKS, PASSES, CALLS, DRIVES, WRITES, WRITES_DEEP, NEVER = range(8)

# The kinds of unread part, from those that a cell is likeliest to change unseen. The same scale is in doubts.ts.
OBJECTS, ARRAYS, FRAMES = range(3)

UNKNOWN_SIZE = 1 << 60
SAMPLE = 64

# What one pass over a cell's values may read in full. Past these, an object is only sampled.
MAX_OBJECTS = 10_000
MAX_ITEMS = 200_000
MAX_BYTES = 32 << 20


#: See traits.ts.
Trait = Union[str, Tuple[str, str]]


def library(name: str) -> Trait:
    return "library", name


class Look:
    """`content` hashes what the object holds itself, and is the same for an equal object that was made anew."""

    content = 0
    size = 64
    #: It can't change, although what it holds may.
    fixed = False
    #: Part of its state can't be seen, so it counts as changed once the syntax goes this far with it.
    doubt = NEVER
    #: Only part of it was read.
    sampled = False
    extent = OBJECTS
    #: It may hold objects that were not reached.
    hides = False
    #: It stands for something outside the kernel, such as a database, which making it anew would not reset.
    external = False
    #: What a direct write to it, such as `x[0] = 1`, may do to the objects that it holds.
    passes_on = LOOKS
    #: The globals that its code reads.
    names: Sequence[str] = ()
    traits: Sequence[Trait] = ()
    #: The ids of the arrays that a frame keeps its data in. A plain array can be a view of one.
    buffers: Sequence[int] = ()
    #: The ids of `children`, which are let go once they have been looked at in turn.
    links: Sequence[int] = ()
    ref: Any = None

    def __init__(self) -> None:
        self.children: list[Any] = []

    def mix(self, part: object) -> None:
        """Adds something that the helper made, and so is safe to hash."""
        self.content = hash((self.content, part))

    def hold(self, items: Sequence[Any], among: int = 0) -> None:
        """Where the items are a sample, `among` is how many they stand for."""
        content, texts, children = split(items)
        self.mix(content)
        self.children += children
        self.size += (40 * len(items) + texts) * max(among, len(items)) // max(len(items), 1)


class Budget:
    def __init__(self) -> None:
        self.items = MAX_ITEMS
        self.bytes = MAX_BYTES

    def affords(self, look: Look, earlier: Look | None, items: int, size: int = 0) -> bool:
        """Whether to read an object in full. A second look reads as much as the first, so that the two compare."""
        if items <= SAMPLE and size <= 4096:
            return True
        if earlier is not None:
            affordable = not earlier.sampled and items <= MAX_ITEMS and size <= MAX_BYTES
        else:
            affordable = items <= self.items and size <= self.bytes
            if affordable:
                self.items -= items
                self.bytes -= size
        if not affordable:
            look.sampled = True
            look.doubt = min(look.doubt, WRITES)
        return affordable


#: Fills in a look at a value, given the earlier look at it if there was one.
Read = Callable[[Look, Any, Budget, Optional[Look]], None]
