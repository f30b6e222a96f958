"""Copies values out of one kernel and into another. It is pickle, with large data beside the stream."""

from __future__ import annotations

import io
import marshal
import pickle
from hashlib import sha256
from time import monotonic
from types import FunctionType
from typing import Any, Callable, Iterable, Iterator

from .known import COPIERS, lineage
from .parts import NotCopied, Part
from .peek import ATOMS, inherited, is_a, is_atom, is_library_class, of_class, tag

#: The memory that copies of data which can change may take up. The rest is read where it lies.
MAX_COPIED = 32 << 20
HASHED_AT_ONCE = 16 << 20
NOTEBOOKS_MODULE = pickle.SHORT_BINUNICODE + b"\x08__main__"
PLAIN = ATOMS | {tag(tuple)}
#: Pickle would call these, and the helper runs none of the user's code.
HOOKS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__", "__getattr__", "__del__")


def has_own_hooks(cls: type) -> bool:
    hooks = (inherited(cls, name) for name in HOOKS)
    return any(type(hook) is FunctionType and hook.__module__ == "__main__" for hook in hooks)


def is_like_its_equals(value: object) -> bool:
    """As a date or a dtype is. Whether two that are equal are one object is down to chance."""
    is_hashed_by_value = inherited(type(value), "__hash__") not in (None, object.__hash__)
    return is_hashed_by_value and is_library_class(type(value)) and not is_a(value, type)


class Copy(pickle.Pickler):
    """One value as it is now. `refer` gives a name to each object that the other side has already."""

    #: Only its digest is wanted, so a copier need not give what could be loaded.
    is_for_digest = False

    def __init__(
        self, deadline: float, refer: Callable[[object], object] = lambda _: None, room: int = MAX_COPIED
    ) -> None:
        self.stream = io.BytesIO()
        super().__init__(self.stream, 5)
        self.deadline, self.refer, self.room = deadline, refer, room
        self.parts: list[Part] = []
        #: Some part is read where it lies, and a cell could change it there.
        self.is_live = False
        #: By id, for objects that are to be copied each time that they occur: what to copy in their place.
        self.stand_ins: dict[int, Callable[[], object]] = {}
        #: For copiers' own use. Whatever is in here stays alive.
        self.notes: dict[str, Any] = {}
        #: The fingerprints of the values that `refer` knows.
        self.earlier: list[Fingerprint] = []
        self.checks: list[Callable[[], None]] = []
        self.copiers: dict[int, Any] = {}
        self.count = 0

    def take(self, value: object) -> Any:
        try:
            self.dump(value)
            for check in self.checks:
                check()
        finally:
            # These lead back here, and would keep the value alive until the next collection.
            self.stand_ins, self.checks = {}, []
        # Copiers spell out the notebook's own functions and classes. Elsewhere, such a name could stand for anything.
        if NOTEBOOKS_MODULE in self.stream.getvalue():
            raise NotCopied("it is pickled by its name")
        return self

    def part_of(self, data: Any, is_fixed: bool) -> Part:
        """`data` is contiguous memory."""
        view = pickle.PickleBuffer(data).raw()
        if not is_fixed and view.nbytes <= self.room:
            self.room -= view.nbytes
            view = memoryview(bytes(view))
        elif not is_fixed:
            self.is_live = True
        return Part(lambda: [view], view.nbytes)

    def persistent_id(self, value: Any) -> object:
        self.count += 1
        if not self.count & 255 and monotonic() > self.deadline:
            raise NotCopied("it has too many objects")
        if tag(type(value)) in PLAIN:
            return None
        if type(value) is Part:
            self.parts.append(value)
            return "part", len(self.parts) - 1
        if type(value) is pickle.PickleBuffer:
            return "bytes", self.part_of(value, value.raw().readonly)
        stand_in = self.stand_ins.get(id(value))
        return ("value", stand_in()) if stand_in else self.name_for(value)

    def name_for(self, value: object) -> object:
        name = self.refer(value)
        return None if name is None else ("known", name)

    def reducer_override(self, value: Any) -> Any:
        cls = type(value)
        if tag(cls) not in self.copiers:
            if not is_library_class(cls) and has_own_hooks(cls):
                raise NotCopied("its class has its own way of being pickled")
            self.copiers[tag(cls)] = next((COPIERS[name] for name, _ in lineage(cls) if name in COPIERS), None)
        copier = self.copiers[tag(cls)]
        return (copier and copier(value, self)) or NotImplemented


class Fingerprint(Copy):
    """Equal values have equal digests, in any kernel, and then their `objects` correspond one to one."""

    is_for_digest = True

    def __init__(self, deadline: float, refer: Callable[[object], object], room: int = MAX_COPIED) -> None:
        super().__init__(deadline, refer, room)
        # Pickle's memo would tell equal texts apart by where they lie.
        self.fast = True
        self.objects: list[object] = []
        #: By id, where each first occurs among them.
        self.positions: dict[int, int] = {}
        self.known_digest: str | None = None

    def name_for(self, value: Any) -> object:
        name = super().name_for(value)
        if name is not None:
            return name
        cls, position = type(value), self.positions.setdefault(id(value), len(self.objects))
        if position < len(self.objects) and not is_like_its_equals(value):
            return "again", position
        self.objects.append(value)
        if (cls is set or cls is frozenset) and all(map(is_atom, value)):
            return of_class(cls, "__name__"), tuple(sorted(marshal.dumps(item, 2) for item in value))
        return None

    def digest(self, each: Callable[..., Iterable[bytes]] = map) -> str:
        """It reads all the data, and may be called from any thread. `each` may be a `map` that uses several."""
        if self.known_digest is None:
            digests = each(lambda piece: sha256(piece).digest(), self.pieces())
            self.known_digest = sha256(b"".join(digests)).hexdigest()
        return self.known_digest

    def pieces(self) -> Iterator[memoryview]:
        for data in (self.stream.getvalue(), *(piece for part in self.parts for piece in part.summary())):
            view = memoryview(data)
            yield from (view[start : start + HASHED_AT_ONCE] for start in range(0, len(view) or 1, HASHED_AT_ONCE))


class Paste(pickle.Unpickler):
    """Makes the value of a `Copy`. `part` gives each of its parts by number, and `known` undoes its `refer`."""

    def __init__(self, stream: Any, part: Callable[[int], Any], known: Callable[[Any], object]) -> None:
        super().__init__(io.BytesIO(stream))
        self.ways: dict[str, Callable[[Any], object]] = {
            "part": part,
            "known": known,
            "bytes": lambda stored: next(stored.pieces()),
            "value": lambda value: value,
        }

    def persistent_load(self, name: Any) -> object:
        return self.ways[name[0]](name[1])
