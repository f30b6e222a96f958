"""scikit-learn's options."""

# /// sayso
# packages = "sklearn"
# signs.draws.imports = '^sklearn\b'
#
# [settings.sklearn]
# affects = [{ using = "sklearn" }]
# set-by.words = "set_config"
# ///

from __future__ import annotations

from ..known import NATIVE, SETTINGS
from ..native import read_opaque
from ..settings import Setting

SETTINGS["sklearn"] = Setting(
    "sklearn._config",
    lambda config: config.get_config(),
    lambda config, changes: config.set_config(**changes),
    lambda config: config._global_config,
)
NATIVE["sklearn"] = read_opaque
