"""Copies values out of one kernel and into another. It is pickle, with large data beside the stream."""

from __future__ import annotations

import io
import marshal
import pickle
from hashlib import sha256
from time import monotonic
from typing import Any, Callable, Iterable, Iterator

from .known import COPIERS, lineage
from .own_classes import ClassCheck
from .parts import NotCopied, Part
from .peek import ATOMS, inherited, is_a, is_library_class, of_class, tag
from .sets import filling_of, make_set
from .slices import slices_of

#: The memory that copies of data which can change may take up. The rest is read where it lies.
MAX_COPIED = 32 << 20
NOTEBOOKS_MODULE = pickle.SHORT_BINUNICODE + b"\x08__main__"
PLAIN = ATOMS | {tag(tuple)}


def is_nan(value: Any) -> bool:
    """It equals nothing, so `in`, keys and `is` all tell one from another."""
    return is_a(value, float) and float.__ne__(value, value)


def is_like_its_equals(value: object) -> bool:
    """As a date or a dtype is. Whether two that are equal are one object is down to chance."""
    is_hashed_by_value = inherited(type(value), "__hash__") not in (None, object.__hash__)
    return is_hashed_by_value and is_library_class(type(value)) and not is_a(value, type) and not is_nan(value)


class Remade:
    """Stands for an object that pickle asks no copier about. Each time that it occurs, it gives the same one."""

    def __init__(self, value: object, *reduction: Any) -> None:
        self.value, self.reduction = value, reduction

    def __reduce__(self) -> Any:
        return self.reduction


class Copy(pickle.Pickler):
    """One value as it is now. `refer` gives a name to each object that the other side has already."""

    #: Only its digest is wanted, so a copier need not give what could be loaded.
    is_for_digest = False
    #: A set whose order can't be kept is refused.
    keeps_order = False

    def __init__(
        self, deadline: float, refer: Callable[[object], object] = lambda _: None, room: int = MAX_COPIED
    ) -> None:
        self.stream = io.BytesIO()
        super().__init__(self.stream, 5)
        self.deadline, self.refer, self.room = deadline, refer, room
        self.parts: list[Part] = []
        #: Some part is read where it lies, and a cell could change it there.
        self.is_live = False
        #: Each tells whether to hold on to the data would now change what a write to it does.
        self.hindrances: list[Callable[[], bool]] = []
        #: By id, for objects that are to be copied each time that they occur: what to copy in their place.
        self.stand_ins: dict[int, Callable[[], object]] = {}
        #: For copiers' own use. Whatever is in here stays alive.
        self.notes: dict[str, Any] = {}
        #: The fingerprints of the values that `refer` knows.
        self.earlier: list[Fingerprint] = []
        #: Values that are not copied, and may share memory with one that is.
        self.neighbours: Iterable[object] = ()
        self.checks: list[Callable[[], None]] = []
        self.copiers: dict[int, tuple[Any, ClassCheck]] = {}
        #: The names of the classes whose objects it holds, and of their bases.
        self.classes: set[str] = set()
        self.remade: dict[int, Remade] = {}
        self.count = 0

    def take(self, value: object) -> Any:
        try:
            self.dump(value)
            for check in self.checks:
                check()
        finally:
            # These lead back here, and would keep the value alive until the next collection.
            self.stand_ins, self.checks, self.neighbours = {}, [], ()
        # Copiers spell out the notebook's own functions and classes. Elsewhere, such a name could stand for anything.
        if NOTEBOOKS_MODULE in self.stream.getvalue():
            raise NotCopied("it is pickled by its name")
        return self

    def all_parts(self) -> list[Part]:
        """The stream comes last."""
        return [*self.parts, Part(lambda: [self.stream.getvalue()], 0)]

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
        if tag(type(value)) in PLAIN and (type(value) is not float or value == value):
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
        if name is not None:
            return "known", name
        return None if self.is_for_digest else self.remake(value)

    def remake(self, value: Any) -> object:
        cls = type(value)
        if id(value) not in self.remade:
            if cls is float:
                self.remade[id(value)] = Remade(value, marshal.loads, (marshal.dumps(value),))
            elif self.keeps_order and (is_a(value, set) or is_a(value, frozenset)) and len(value) > 1:
                self.remade[id(value)] = Remade(value, make_set, (cls, filling_of(value)))
            else:
                return None
        return "value", self.remade[id(value)]

    def reducer_override(self, value: Any) -> Any:
        cls = type(value)
        if tag(cls) not in self.copiers:
            names = [name for name, _ in lineage(cls)]
            self.classes.update(names)
            copier = next((COPIERS[name] for name in names if name in COPIERS), None)
            self.copiers[tag(cls)] = copier, ClassCheck(cls)
        copier, of_its_class = self.copiers[tag(cls)]
        reduction = copier and copier(value, self)
        if not reduction and not is_a(value, type):
            of_its_class.check(value)
        return reduction or NotImplemented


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
        if cls is set or cls is frozenset:
            # Its size has a part in the order of any set that is made from it.
            return of_class(cls, "__name__"), value.__sizeof__(), tuple(value)
        return None

    def digest(self, each: Callable[..., Iterable[bytes]] = map) -> str:
        """It reads all the data, and may be called from any thread. `each` may be a `map` that uses several."""
        if self.known_digest is None:
            digests = each(lambda piece: sha256(piece).digest(), self.pieces())
            self.known_digest = sha256(b"".join(digests)).hexdigest()
        return self.known_digest

    def pieces(self) -> Iterator[memoryview]:
        for data in (self.stream.getvalue(), *(piece for part in self.parts for piece in part.summary())):
            yield from slices_of(data)


class Paste(pickle.Unpickler):
    """Makes the value of a `Copy`. `part` gives each of `all_parts` by number, and `known` undoes its `refer`."""

    def __init__(self, part: Callable[[int], Any], known: Callable[[Any], object]) -> None:
        super().__init__(io.BytesIO(next(part(-1).pieces())))
        self.ways: dict[str, Callable[[Any], object]] = {
            "part": part,
            "known": known,
            "bytes": lambda stored: next(stored.pieces()),
            "value": lambda value: value,
        }

    def persistent_load(self, name: Any) -> object:
        return self.ways[name[0]](name[1])
