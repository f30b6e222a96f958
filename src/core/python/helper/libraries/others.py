"""Libraries of which Sayso needs to know little more than the name."""

# /// sayso
# packages = "sympy xgboost lightgbm plotly altair bokeh tqdm networkx"
# signs.draws.imports = '^networkx\b'
# signs.workers = { words = "Parallel|parallel_apply|process_map", imports = '^(dask|distributed|ray)\b' }
# signs.shows.imports = '^(plotly|altair|bokeh|tqdm)\b'
# signs.setup.paths = '^tqdm\.pandas$'
# signs.finds-classes.paths = '^(joblib|dill|cloudpickle)\.loads?$'
# ///

from __future__ import annotations

from ..known import BY_MODULE, COPIERS, HOUSEKEEPERS, NATIVE, WHEN_IMPORTED
from ..listening import follow_connections, follow_paths
from ..native import read_client, read_sink
from ..parts import refuse

CLIENTS = (
    *("urllib3", "requests.sessions", "httpx", "botocore", "boto3", "google", "openai", "anthropic", "py4j"),
    *("pyspark", "redis", "pymongo", "snowflake"),
)
BY_MODULE.update(dict.fromkeys(CLIENTS, read_client))
COPIERS["IPython.core.display_functions.DisplayHandle"] = refuse
# A copy of a figure has other traces and another layout.
COPIERS["plotly.basedatatypes.BasePlotlyType"] = refuse
# A copy forgets its format and its file.
COPIERS["PIL.ImageFile.ImageFile"] = refuse
NATIVE["lxml"] = read_sink
HOUSEKEEPERS.update(("joblib.externals", "joblib._memmapping_reducer", "joblib.memory", "threadpoolctl", "numba"))

# These open files or connections in compiled code.
WHEN_IMPORTED["h5py"] = lambda h5py: follow_paths(h5py.File, "__init__")
WHEN_IMPORTED["cv2"] = lambda cv2: follow_paths(cv2, "imread imwrite")
WHEN_IMPORTED["lightgbm"] = lambda lightgbm: follow_paths(lightgbm.Booster, "__init__ save_model")
WHEN_IMPORTED["psycopg2"] = lambda psycopg2: follow_connections(psycopg2, "connect")
WHEN_IMPORTED["psycopg"] = lambda psycopg: follow_connections(psycopg.Connection, "__init__")
