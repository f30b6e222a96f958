"""How to read and put back the settings of each library that Sayso knows."""

from __future__ import annotations

import os
import sys
from pickle import dumps, loads
from typing import Any, Callable

from .display import display_settings
from .peek import module_of
from .settings import ABSENT, Generator, Options, Setting, set_each


def notebook_folder() -> str:
    """Where the kernel began, until a move of the notebook sets another."""
    return os.path.normpath(str(vars(sys).setdefault("_sayso_folder", os.getcwd())))


def read_directory(_: object) -> Options:
    """Counted from the notebook's folder where it is in there, so that going back never leads to an earlier folder."""
    here, folder = os.path.join(os.getcwd(), ""), os.path.join(notebook_folder(), "")
    return {"path": here[len(folder) :] if here.startswith(folder) else here}


def write_directory(_: object, changes: Options) -> None:
    os.chdir(os.path.join(notebook_folder(), changes["path"]))


def numpy_state(random: Any) -> object:
    # Pickled, as the arrays in it can't be compared.
    return dumps(random.get_state(legacy=False))


def set_numpy_state(random: Any, state: Any) -> None:
    generator = random.mtrand._rand
    generator.seed() if state is None else generator.set_state(loads(state))


def set_torch_state(torch: Any, state: Any) -> None:
    torch.seed() if state is None else torch.set_rng_state(torch.tensor(list(state), dtype=torch.uint8))


NUMPY_PRINTING = {
    **{"edgeitems": 3, "threshold": 1000, "floatmode": "maxprec", "precision": 8, "suppress": False, "linewidth": 75},
    **{"nanstr": "nan", "infstr": "inf", "sign": "-", "formatter": None, "legacy": False},
}


def pandas_options(display: bool) -> Setting:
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


def read_decimal(decimal: Any) -> Options:
    context = decimal.getcontext()
    return {name: getattr(context, name) for name in ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")}


def environment_reader() -> Callable[[Any], Options]:
    """Decoding all variables takes as long as a small cell does, so that waits until their bytes have changed."""
    last: list[Any] = [None, None]

    def read(_: object) -> Options:
        encoded = getattr(os.environ, "_data", os.environ)
        if encoded != last[0]:
            last[:] = dict(encoded), dict(os.environ)
        options: Options = last[1]
        return options

    return read


def write_environment(_: object, changes: Options) -> None:
    for name, value in changes.items():
        if value is ABSENT:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def raises(rule: Any) -> bool:
    """IPython has one of its own from the start."""
    return bool(rule[0] == "error" and not module_of(rule[2]).startswith("IPython"))


def read_filters(warnings: Any) -> Options:
    """The filters that decide whether a warning is an error. Libraries add others all the time."""
    errors = [index for index, rule in enumerate(warnings.filters) if raises(rule)]
    return {"filters": warnings.filters[: errors[-1] + 1] if errors else []}


def write_filters(warnings: Any, changes: Options) -> None:
    wanted = changes["filters"]
    warnings.filters[:] = wanted + [rule for rule in warnings.filters if not raises(rule) and rule not in wanted]
    warnings._filters_mutated()


def library_settings() -> dict[str, Setting]:
    """By the names that settings.ts knows them under."""
    return {
        "random": Generator(
            "random",
            lambda random: dumps(random._inst.getstate(), 2),
            lambda random, state: random._inst.setstate(loads(state)) if state else random._inst.seed(),
        ),
        "numpy.random": Generator("numpy.random", numpy_state, set_numpy_state),
        "torch.random": Generator("torch", lambda torch: bytes(torch.get_rng_state().tolist()), set_torch_state),
        "numpy.printing": Setting(
            "numpy",
            lambda numpy: {key: value for key, value in numpy.get_printoptions().items() if key in NUMPY_PRINTING},
            lambda numpy, changes: numpy.set_printoptions(**{**numpy.get_printoptions(), **changes}),
            lambda _: NUMPY_PRINTING,
        ),
        "numpy.errors": Setting(
            "numpy",
            lambda numpy: numpy.geterr(),
            lambda numpy, changes: numpy.seterr(**changes),
            lambda _: {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"},
        ),
        "pandas.display": pandas_options(display=True),
        "pandas.options": pandas_options(display=False),
        "sklearn": Setting(
            "sklearn._config",
            lambda config: config.get_config(),
            lambda config, changes: config.set_config(**changes),
            lambda config: config._global_config,
        ),
        "decimal": Setting(
            "decimal",
            read_decimal,
            lambda decimal, changes: set_each(decimal.getcontext(), changes),
            lambda decimal: {name: getattr(decimal.DefaultContext, name) for name in read_decimal(decimal)},
        ),
        **display_settings(),
        "warnings": Setting("warnings", read_filters, write_filters),
        "environment": Setting("os", environment_reader(), write_environment),
        "directory": Setting("os", read_directory, write_directory),
    }
