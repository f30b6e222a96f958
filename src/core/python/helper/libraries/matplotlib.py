"""matplotlib's figures and options, which are seaborn's too, and how IPython shows its figures."""

# /// sayso
# packages = "matplotlib seaborn pylab mpl_toolkits cycler"
# signs.draws.words = "stripplot|catplot"
# signs.shows.imports = '^(matplotlib|seaborn|pylab|mpl_toolkits)\b'
# signs.setup = { words = "set_matplotlib_formats", paths = '^(matplotlib|mpl)\.use$', magics = "matplotlib|config" }
#
# [settings.matplotlib]
# affects = [{ using = "matplotlib seaborn pylab mpl_toolkits" }, { when = "showing an image" }]
# set-by.words = "rc|rcdefaults|rc_file|set_(theme|style|context|palette|color_codes|cmap)|reset_(orig|defaults)"
# set-by.paths = '\brcParams(\[|\.update)|\bstyle\.use$|^(sns|seaborn)\.set$'
# read-by.words = "rcParams|plot|hist|boxplot"
#
# [settings.figure-formats]
# affects = [{ when = "showing an image" }]
# set-by = { words = "set_matplotlib_formats", magics = "config" }
#
# # Some backends leave it open from cell to cell.
# [current."pyplot's current figure"]
# used-with = "matplotlib"
# renewed-by.words = "figure|subplots|subplot_mosaic"
# ///

from __future__ import annotations

from typing import Any

from ..known import CURRENT, DISPLAY_MODULES, HOUSEKEEPERS, SETTINGS, SHARED, WHOLE
from ..look import PASSES, UNKNOWN_SIZE, WRITES, Look, library
from ..peek import attributes, loaded, running_shell
from ..settings import ABSENT, Options, Setting, set_each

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


def read_colormap(look: Look, value: Any, *_: object) -> None:
    """Its table of colours is worked out when it is first used."""
    look.hold([item for name, item in attributes(value).items() if name not in ("_lut", "_isinit")])
    look.doubt = WRITES


def read_artist(look: Look, value: Any, *_: object) -> None:
    """A figure has many thousands of parts, which drawing changes. It counts as one object that any use may change."""
    fields = attributes(value)
    figure = fields.get("_parent_figure", fields.get("figure"))
    if figure is not None and figure is not value:
        look.children.append(figure)
    look.doubt = PASSES
    look.traits = ["volatile"]
    look.size = UNKNOWN_SIZE


SETTINGS["matplotlib"] = Setting(
    "matplotlib",
    lambda matplotlib: rc_options(matplotlib.rcParams, matplotlib.colors.get_named_colors_mapping()),
    write_rc,
    rc_defaults,
)
SETTINGS["figure-formats"] = Setting("IPython", read_inline, write_inline)
CURRENT["pyplot's current figure"] = current_figure
SHARED["matplotlib", "rcParams"] = library("matplotlib")
WHOLE["matplotlib.artist.Artist"] = read_artist
WHOLE["matplotlib.colors.Colormap"] = read_colormap
DISPLAY_MODULES["matplotlib_inline.backend_inline"] = "matplotlib.figure.Figure"
HOUSEKEEPERS.update(("matplotlib.font_manager", "matplotlib.texmanager", "matplotlib.dviread"))
