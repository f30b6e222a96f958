"""The state that Python's own modules keep for the whole process."""

# /// sayso
# standard = """
#   __future__ abc argparse array ast asyncio base64 bisect builtins calendar cmath collections concurrent contextlib
#   copy csv dataclasses datetime decimal enum fractions functools gc glob gzip hashlib heapq importlib inspect io
#   itertools json math numbers operator os pathlib pickle pprint queue random re shutil statistics string struct
#   subprocess sys tempfile textwrap threading time timeit types typing unittest urllib uuid warnings weakref"""
# unseen-setters = '^sys\.set'
# signs.formats.words = "str|repr|p?format|ascii"
# signs.draws.words = '(rand|fit|make_)\w*|shuffle|permutation|choices?|sample|rvs|bootstrap|\w*_split|gauss|uniform'
# signs.shows.imports = '\.(testing|graphics)\.|\.(save|dump|write|export|p?print|draw|show|to_)|plot'
# signs.setup = { words = "filterwarnings|simplefilter|addsitedir|setrecursionlimit", paths = '^sys\.path\b' }
# signs.everything.words = "__main__|get_type_hints"
# signs.sizes-files.words = 'st_\w+'
# signs.workers.words = "Pool|Process|ProcessPoolExecutor"
# signs.anything.words = "__main__"
# signs.finds-classes = { words = "__subclasses__", paths = '^pickle\.loads?$' }
#
# [settings.random]
# seeded-by = "random.seed"
# affects = [{ using = "random" }]
# read-by.words = "get_?state|get_rng_state"
#
# [settings.decimal]
# affects = [{ using = "decimal" }]
# set-by = { words = "setcontext", paths = '\bgetcontext\(\)\.' }
#
# [settings.warnings]
# affects = [{}]
#
# [settings.environment]
# set-by = { words = "putenv|load_dotenv", paths = '\benviron(\[|\.(update|pop|setdefault))', magics = "(set_)?env" }
# read-by = { words = "environ|getenv|expandvars", magics = "!" }
#
# [settings.directory]
# set-by = { paths = '(?<!contextlib\.)\bchdir$', magics = "cd|pushd|popd" }
# read-by = { words = 'getcwd|cwd|abspath|resolve|listdir|glob|open|read_\w+|loadtxt', magics = "!|pwd|ls" }
# ///

from __future__ import annotations

import os
from pickle import dumps, loads
from typing import Any, Callable

from ..known import HOUSEKEEPERS, PARTS, SETTINGS, SHARED, STATES, StateAccess
from ..look import library
from ..native import state_reader
from ..peek import loaded, module_of
from ..places import notebook_folder
from ..settings import ABSENT, Generator, Options, Setting, set_each


def read_directory(_: object) -> Options:
    """Counted from the notebook's folder where it is in there, so that going back never leads to an earlier folder."""
    here, folder = os.path.join(os.getcwd(), ""), os.path.join(notebook_folder(), "")
    return {"path": here[len(folder) :] if here.startswith(folder) else here}


def write_directory(_: object, changes: Options) -> None:
    os.chdir(os.path.join(notebook_folder(), changes["path"]))


def options_of(context: Any) -> Options:
    return {
        **{name: getattr(context, name) for name in ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")},
        "traps": dict(context.traps),
    }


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


SETTINGS["random"] = Generator(
    "random",
    lambda random: dumps(random._inst.getstate(), 2),
    lambda random, state: random._inst.setstate(loads(state)) if state else random._inst.seed(),
)
SETTINGS["decimal"] = Setting(
    "decimal",
    lambda decimal: options_of(decimal.getcontext()),
    lambda decimal, changes: set_each(decimal.getcontext(), changes),
    lambda decimal: options_of(decimal.DefaultContext),
)
SETTINGS["warnings"] = Setting("warnings", read_filters, write_filters)
SETTINGS["environment"] = Setting("os", environment_reader(), write_environment)
SETTINGS["directory"] = Setting("os", read_directory, write_directory)
SHARED["random", "_inst"] = library("random")
SHARED["os", "environ"] = "needs", "environment"
PARTS["_random.Random"] = state_reader(lambda generator: loaded("_random", "Random").getstate(generator))
STATES["random.Random"] = StateAccess(
    lambda generator: generator.getstate(), lambda generator, to: generator.setstate(to)
)
HOUSEKEEPERS.update(
    ("importlib._bootstrap", "importlib._bootstrap_external", "_frozen_importlib", "importlib.metadata")
)
HOUSEKEEPERS.update(("linecache", "inspect", "traceback", "platform", "ctypes", "uuid", "multiprocessing", "tempfile"))
