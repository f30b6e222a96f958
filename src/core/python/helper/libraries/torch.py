"""PyTorch's generator. It is not among the known `packages`, since any of its calls may change what it is given."""

# /// sayso
# signs.draws.imports = '^torch\b'
# signs.finds-classes.paths = '^torch\.load$'
#
# [settings."torch.random"]
# seeded-by = "torch.manual_seed"
# affects = [{ using = "torch" }]
# read-by.words = "get_?state|get_rng_state"
# ///

from __future__ import annotations

from typing import Any

from ..known import COPIERS, NATIVE, SETTINGS
from ..native import read_opaque
from ..parts import refuse
from ..settings import Generator


def set_state(torch: Any, state: Any) -> None:
    torch.seed() if state is None else torch.set_rng_state(torch.tensor(list(state), dtype=torch.uint8))


SETTINGS["torch.random"] = Generator("torch", lambda torch: bytes(torch.get_rng_state().tolist()), set_state)
NATIVE["torch"] = read_opaque
# A copy of a tensor shares no memory with the one that it is a view of.
COPIERS["torch.Tensor"] = refuse
