"""pandas' frames, indexes and options."""

# /// sayso
# packages = "pandas dateutil pytz"
# signs.formats.words = "to_(string|html|latex|markdown)"
# signs.finds-classes.words = "read_pickle"
#
# [settings."pandas.display"]
# affects = [{ using-any-but = "numpy scipy matplotlib", when = "making text" }]
# set-by = { words = "(re)?set_option|set_eng_float_format", paths = '\boptions\.(display|styler)\.' }
# read-by.words = "get_option|options"
#
# [settings."pandas.options"]
# affects = [{ using-any-but = "numpy scipy matplotlib" }]
# set-by = { words = "(re)?set_option|set_eng_float_format", paths = '\boptions\.(mode|future|compute|plotting|io)\.' }
# ///

from __future__ import annotations

import sys
from functools import partial
from types import GetSetDescriptorType
from typing import Any
from zlib import crc32

from ..columns import CODE_WORK, MAX_CATEGORIES, SAMPLE_RUNS, TEXT_WORK, Column, Runs, Summary, sum_up, text_work
from ..containers import read_fixed
from ..known import BY_MODULE, MAX_COLUMNS, MEASURES, NATIVE, PROFILES, SETTINGS, WHOLE
from ..look import FRAMES, WRITES, Budget, Look
from ..native import read_opaque
from ..peek import TEXTS, attributes, full_name, inherited, is_a, is_atom, loaded, module_of, of_class, tag
from ..settings import Options, Setting
from .arrow import arrow_column, is_arrow, sum_up_arrow
from .numpy import is_array, missing_among, owner_of, plain, read_data, rows_of, sum_up_labels, sum_up_numbers

# Where the indexes, extension arrays and types of pandas keep their data. All else in them is a cache.
FIELDS = (
    *("_name", "_names", "_range", "_levels", "_codes", "_data", "_ndarray", "_mask", "_pa_array", "_left", "_right"),
    *("_sparse_values", "_dtype", "_categories", "_ordered", "_tz", "_freq"),
)
#: For each value in a column of objects, to make sure of its class.
OBJECT_WORK = 6
# Since pandas 3 these no longer say that they are from `pandas._libs`.
SCALARS = (
    *("pandas.Timestamp", "pandas.Timedelta", "pandas.Period", "pandas.Interval"),
    *("pandas.api.typing.NAType", "pandas.api.typing.NaTType"),
)


def field(value: object, name: str) -> Any:
    """What is stored under the name. A property could build it on demand, as that of a range of rows would."""
    getter = inherited(type(value), name)
    return getter.__get__(value) if type(getter) is GetSetDescriptorType else attributes(value).get(name)


def gather(look: Look, part: Any, arrays: list[Any]) -> None:
    """Collects the arrays that make up an index or a column."""
    if is_array(part):
        arrays.append(part)
    elif is_atom(part):
        look.hold([part])
    elif type(part) is range:
        look.mix((part.start, part.stop, part.step))
    elif is_a(part, list):
        for item in list.copy(part):
            gather(look, item, arrays)
    elif module_of(type(part)).startswith("pandas._libs.tslibs.offsets"):
        look.mix(repr(part))
    elif module_of(type(part)).startswith("pandas"):
        look.mix(id(type(part)))
        for name in FIELDS:
            inner = field(part, name)
            if inner is not None:
                gather(look, inner, arrays)
    elif module_of(type(part)).startswith("pyarrow"):
        # Arrow's arrays never change: a write swaps in another.
        look.children.append(part)
    elif not module_of(type(part)).startswith("numpy"):
        look.children.append(part)


def copies_on_write() -> bool:
    if int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3:
        return True
    return loaded("pandas._config.config", "_global_config")["mode"].get("copy_on_write") is True


def unnamed(index: Any) -> Any:
    """A name can be any object of the user's, and pandas hashes it at each step."""
    levelled = loaded("pandas", "MultiIndex")
    return levelled(index._levels, index.codes, verify_integrity=False) if is_a(index, levelled) else index.rename(None)


def plain_copy(value: Any, deep: bool, axes: list[Any] | None = None) -> Any:
    """A frame or a series of pandas' own class. Its constructors and `copy` would call a subclass's methods."""
    kind = loaded("pandas", "DataFrame" if is_a(value, loaded("pandas", "DataFrame")) else "Series")
    own, fields = object.__new__(kind), attributes(value)
    manager = fields["_mgr"] if axes is None else fields["_mgr"].from_blocks(list(fields["_mgr"].blocks), axes)
    loaded("pandas.core.generic", "NDFrame").__init__(own, manager.copy(deep=deep))
    object.__setattr__(own, "_name", fields.get("_name"))
    return own


def read_frame(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    fields = attributes(value)
    manager = fields["_mgr" if "_mgr" in fields else "_data"]
    labels: list[Any] = []
    columns: list[Any] = []
    gather(look, list(manager.axes), labels)
    for block in manager.blocks:
        look.mix(crc32(block.mgr_locs.as_array.tobytes()))
        gather(look, block.values, columns)
    attrs = fields.get("_attrs") or {}
    added = [part for pair in fields.items() if not pair[0].startswith("_") for part in pair]
    look.mix(attributes(fields.get("_flags")).get("_allows_duplicate_labels"))
    look.hold([fields.get("_name"), *attrs, *attrs.values(), *added])
    look.passes_on, look.extent = WRITES, FRAMES
    if copies_on_write():
        # Frames may share memory, yet none ever sees another's writes, so the data counts as the frame's own.
        owners = {id(owner): plain(owner).nbytes for owner in map(owner_of, columns)}
        look.buffers = list(owners)
        # A few rows of a frame keep all of it in memory.
        look.size += max(0, sum(owners.values()) - sum(plain(array).nbytes for array in columns))
        labels += columns
    else:
        look.children += columns
    read_data(look, [plain(array) for array in labels], budget, earlier)


def read_index(look: Look, value: Any, budget: Budget, earlier: Look | None) -> None:
    look.extent = FRAMES
    arrays: list[Any] = []
    gather(look, value, arrays)
    read_data(look, [plain(array) for array in arrays], budget, earlier)


def is_scalar(value: object) -> bool:
    """Whether it can be hashed, compared and printed with no code of the user's."""
    is_known = module_of(type(value)).startswith(("numpy", "pandas._libs", "datetime", "decimal"))
    return is_atom(value) or (is_known and not is_array(value)) or full_name(type(value)) in SCALARS


def label_text(label: Any) -> str:
    if type(label) is tuple:
        return f"({', '.join(map(label_text, label))})"
    return str(label) if is_scalar(label) else f"<{of_class(type(label), '__name__')}>"


def measure(value: Any) -> dict[str, Any]:
    manager = attributes(value)["_mgr"]
    shape = [len(axis) for axis in reversed(manager.axes)]
    if len(shape) == 1:
        return {"shape": shape, "dtype": str(manager.dtype)}
    columns = zip(unnamed(manager.axes[0])[:MAX_COLUMNS], manager.get_dtypes())
    return {"shape": shape, "columns": [{"name": label_text(name), "dtype": str(kind)} for name, kind in columns]}


def arrow_in(values: Any) -> Any:
    return next(
        (part for part in map(attributes(values).get, ("_pa_array", "_data")) if is_arrow(part, "ChunkedArray")), None
    )


def sum_up_column(values: Any, runs: Runs) -> Summary:
    """`values` is one of numpy's arrays, or of pandas' own."""
    if arrow_in(values) is not None:
        return sum_up_arrow(arrow_in(values), runs)
    values = rows_of(values, runs)
    if is_array(field(values, "_mask")):
        return sum_up_numbers(values._data, values._mask)
    numpy = sys.modules["numpy"]
    if values.dtype.kind != "O":
        return sum_up_numbers(
            values._ndarray if values.dtype.kind in "mM" and not is_array(values) else numpy.asarray(values)
        )
    if is_array(values) or is_array(field(values, "_sparse_values")):
        items = numpy.asarray(values).tolist()
        if not all(map(is_scalar, dict(zip(map(tag, map(type, items)), items)).values())):
            return {"family": "other"}
    codes, distinct = sys.modules["pandas"].factorize(values)
    labels = numpy.asarray(distinct, dtype=object).tolist()
    if set(map(tag, map(type, labels))) <= {tag(str)}:
        return sum_up_labels(codes, labels)
    return {**sum_up_labels(codes, list(map(label_text, labels))), "family": "other"}


def sum_up_level(index: Any, level: int, runs: Runs) -> Summary:
    # The slice keeps a range of rows from being written out, and cached, on the user's index.
    return sum_up_column(rows_of(index[:], runs).get_level_values(level)._values, None)


def is_standard(values: Any) -> bool:
    """An array or a type of another make may be the user's own."""
    return module_of(type(values)).partition(".")[0] in ("numpy", "pandas")


def row_work(values: Any) -> int:
    if values.dtype.name == "category":
        return CODE_WORK if len(values.categories) <= MAX_CATEGORIES else TEXT_WORK
    if arrow_in(values) is not None:
        return arrow_column("", "", arrow_in(values)).work
    if values.dtype.kind != "O":
        return 1
    items = values if is_array(values) else field(values, "_ndarray")
    some = items[:: len(items) // SAMPLE_RUNS + 1].tolist() if is_array(items) else []
    return OBJECT_WORK + text_work(sum(len(item) for item in some if tag(type(item)) in TEXTS), len(some))


def count_missing(values: Any, has_time: bool) -> int | None:
    if arrow_in(values) is not None:
        return int(arrow_in(values).null_count)
    if is_array(values):
        return missing_among(values, has_time)
    is_quick = values.dtype.kind != "O" or values.dtype.name == "category"
    return int(values.isna().sum()) if has_time and is_quick else None


def column_of(name: str, values: Any) -> Column:
    if not is_standard(values):
        return Column(name, of_class(type(values), "__name__"), 1, lambda _: {})
    read, count = partial(sum_up_column, values), partial(count_missing, values)
    return Column(name, str(values.dtype), row_work(values), read, count)


def levels_of(index: Any) -> list[Column]:
    """Plain row numbers are no data."""
    levels = index.levels if index.nlevels > 1 else [index]
    return [
        Column(
            "index" if name is None else label_text(name),
            str(level.dtype),
            row_work(level[:]._values) if level.dtype.kind in "OU" else CODE_WORK,
            partial(sum_up_level, index, at),
        )
        for at, (name, level) in enumerate(zip(index.names, levels))
        if is_standard(level.dtype) and (name is not None or level.dtype.kind not in "iu")
    ]


def profile(value: Any, work: int) -> Summary:
    manager = attributes(value)["_mgr"]
    shape = [len(axis) for axis in reversed(manager.axes)]
    if len(shape) == 1:
        named = [("", manager.blocks[0].values)]
    else:
        named = [(label_text(name), manager.iget_values(at)) for at, name in enumerate(manager.axes[0][:MAX_COLUMNS])]
    columns = levels_of(manager.axes[-1])
    columns += [column_of(name, values) for name, values in named]
    return sum_up(shape, shape[0], columns, work)


def options_setting(display: bool) -> Setting:
    # By how many options there are, as a library can register more.
    places: dict[int, list[tuple[str, Options, str]]] = {}

    def options(config: Any) -> Any:
        registered = config._registered_options.items()
        return [(key, option) for key, option in registered if key.startswith(("display.", "styler.")) == display]

    def place(config: Any, key: str) -> tuple[Options, str]:
        *path, name = key.split(".")
        group = config._global_config if hasattr(config, "_global_config") else config.config
        for part in path:
            group = group[part]
        return group, name

    def read(config: Any) -> Options:
        if len(config._registered_options) not in places:
            places[len(config._registered_options)] = [(key, *place(config, key)) for key, _ in options(config)]
        return {key: dict.get(group, name) for key, group, name in places[len(config._registered_options)]}

    def write(config: Any, changes: Options) -> None:
        for key, value in changes.items():
            group, name = place(config, key)
            group[name] = value
            callback = config._registered_options[key].cb
            if callback:
                callback(key)

    def defaults(config: Any) -> Options:
        # Under Jupyter pandas itself changes this one as it loads.
        return {key: option.defval for key, option in options(config) if key != "display.encoding"}

    return Setting("pandas._config.config", read, write, defaults)


SETTINGS["pandas.display"] = options_setting(display=True)
SETTINGS["pandas.options"] = options_setting(display=False)
BY_MODULE.update(
    dict.fromkeys(("pandas._libs.tslibs", "pandas._libs.missing", "pandas._config", "dateutil", "pytz"), read_fixed)
)
WHOLE["pandas.core.generic.NDFrame"] = read_frame
WHOLE["pandas.core.indexes.base.Index"] = WHOLE["pandas.Index"] = read_index
NATIVE["pandas"] = read_opaque
MEASURES["pandas.core.generic.NDFrame"] = measure
PROFILES["pandas.core.generic.NDFrame"] = profile
