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
from types import GetSetDescriptorType
from typing import Any
from zlib import crc32

from ..containers import read_fixed
from ..known import BY_MODULE, MAX_COLUMNS, MEASURES, NATIVE, SETTINGS, WHOLE
from ..look import FRAMES, WRITES, Budget, Look
from ..native import read_opaque
from ..peek import attributes, inherited, is_a, is_atom, loaded, module_of, of_class
from ..settings import Options, Setting
from .numpy import is_array, owner_of, plain, read_data

# Where the indexes, extension arrays and types of pandas keep their data. All else in them is a cache.
FIELDS = (
    *("_name", "_names", "_range", "_levels", "_codes", "_data", "_ndarray", "_mask", "_pa_array", "_left", "_right"),
    *("_sparse_values", "_dtype", "_categories", "_ordered", "_tz", "_freq"),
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


def label_text(label: Any) -> str:
    if type(label) is tuple:
        return f"({', '.join(map(label_text, label))})"
    trusted = is_atom(label) or module_of(type(label)).startswith(("numpy", "pandas", "datetime"))
    return str(label) if trusted else f"<{of_class(type(label), '__name__')}>"


def measure(value: Any) -> dict[str, Any]:
    manager = attributes(value)["_mgr"]
    shape = [len(axis) for axis in reversed(manager.axes)]
    if len(shape) == 1:
        return {"shape": shape, "dtype": str(manager.dtype)}
    columns = zip(manager.axes[0][:MAX_COLUMNS], manager.get_dtypes())
    return {"shape": shape, "columns": [{"name": label_text(name), "dtype": str(kind)} for name, kind in columns]}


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
