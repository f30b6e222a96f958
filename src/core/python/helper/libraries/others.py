"""Libraries of which Sayso needs to know little more than the name."""

# /// sayso
# packages = "sympy statsmodels patsy xgboost lightgbm plotly altair bokeh tqdm networkx"
# signs.draws.imports = '^networkx\b'
# signs.setup.paths = '^tqdm\.pandas$'
# signs.finds-classes.paths = '^(joblib|dill|cloudpickle)\.loads?$'
# ///

from __future__ import annotations

from ..known import BY_MODULE, NATIVE
from ..native import read_client, read_opaque, read_sink

CLIENTS = (
    *("urllib3", "requests.sessions", "httpx", "botocore", "boto3", "google", "openai", "anthropic", "py4j"),
    *("pyspark", "redis", "pymongo", "snowflake"),
)
BY_MODULE.update(dict.fromkeys(CLIENTS, read_client))
NATIVE["statsmodels"] = read_opaque
NATIVE["lxml"] = read_sink
