"""The settings that decide how figures and numbers are shown: matplotlib's, and those of `%config` and `%precision`."""

from __future__ import annotations

import sys
from typing import Any, Callable

from .peek import attributes, loaded, running_shell
from .settings import ABSENT, Options, Setting, set_each

INLINE_DEFAULTS = {"figure_formats": {"png"}, "print_figure_kwargs": {"bbox_inches": "tight"}}
BACKEND_OPTIONS = ("backend", "backend_fallback", "interactive")

#: seaborn's themes change what these letters stand for.
COLOUR_CODES = {
    **{"b": (0, 0, 1), "g": (0, 0.5, 0), "r": (1, 0, 0), "k": (0, 0, 0)},
    **{"c": (0, 0.75, 0.75), "m": (0.75, 0, 0.75), "y": (0.75, 0.75, 0)},
}


def rc_options(parameters: Any, colours: Any) -> Options:
    options = {key: value[:] if type(value) is list else value for key, value in dict.items(parameters)}
    for key in BACKEND_OPTIONS:
        options.pop(key, None)
    options.update((code, colours[code]) for code in COLOUR_CODES)
    return options


def write_rc(matplotlib: Any, changes: Options) -> None:
    for key, value in changes.items():
        if key in COLOUR_CODES:
            matplotlib.colors.get_named_colors_mapping()[key] = value
        elif value is not ABSENT:
            dict.__setitem__(matplotlib.rcParams, key, value)


def inline_backend() -> Any:
    """Until the first figure is made there is none, and its options are only in IPython's configuration."""
    inline = loaded("matplotlib_inline.config", "InlineBackend")
    return inline.instance() if inline is not None and inline.initialized() else None


def rc_defaults(matplotlib: Any) -> Options:
    parameters = matplotlib.rcParamsOrig.copy()
    parameters.update(getattr(inline_backend(), "rc", {}))
    return rc_options(parameters, COLOUR_CODES)


def current_figure() -> object:
    managers = attributes(loaded("matplotlib._pylab_helpers", "Gcf")).get("figs")
    return next(reversed(managers.values())) if managers else None


def active_formats() -> list[str]:
    figure = loaded("matplotlib.figure", "Figure")
    formatters = running_shell().display_formatter.formatters.values() if figure else ()
    printers = (each.type_printers.get(figure) for each in formatters)
    return [printer.keywords.get("fmt", "retina") for printer in printers if printer]


def read_inline(_: object) -> Options:
    wanted = {**INLINE_DEFAULTS, **running_shell().config.get("InlineBackend", {})}
    formats = active_formats() or ([wanted["figure_format"]] if "figure_format" in wanted else wanted["figure_formats"])
    return {"figure_formats": sorted(formats), "print_figure_kwargs": dict(wanted["print_figure_kwargs"])}


def write_inline(_: object, changes: Options) -> None:
    shell, options = running_shell(), {**read_inline(None), **changes}
    options["figure_formats"] = set(options["figure_formats"])
    # `figure_format` is short for the other, and takes effect only when it changes.
    shell.config.InlineBackend.pop("figure_format", None)
    shell.config.InlineBackend.update(options)
    if inline_backend():
        set_each(inline_backend(), {"figure_format": "", **options})
    if active_formats():
        select = loaded("IPython.core.pylabtools", "select_figure_formats")
        select(shell, options["figure_formats"], **options["print_figure_kwargs"])


def attribute_setting(module: str, name: str, owner: Callable[[Any], object] = lambda module: module) -> Setting:
    return Setting(
        module, lambda it: {name: getattr(owner(it), name)}, lambda it, changes: set_each(owner(it), changes)
    )


def display_settings() -> dict[str, Setting]:
    if "sayso_kernel" in sys.modules:
        precision = attribute_setting("sayso_kernel.pretty", "float_format")
        formats = attribute_setting("sayso_kernel.figures", "image_format")
    else:
        precision = attribute_setting(
            "IPython", "float_precision", lambda _: running_shell().display_formatter.formatters["text/plain"]
        )
        formats = Setting("IPython", read_inline, write_inline)
    return {
        "precision": precision,
        "figure-formats": formats,
        "matplotlib": Setting(
            "matplotlib",
            lambda matplotlib: rc_options(matplotlib.rcParams, matplotlib.colors.get_named_colors_mapping()),
            write_rc,
            rc_defaults,
        ),
    }
