"""Drives ipyflow's kernel in the place of its JupyterLab extension, in reactive mode with its default schedule.

Each line of input gives the notebook's cells, those to start from and those just deleted. Each line of output gives the
outputs of the cells that then ran, and the cells that ipyflow marks as waiting or ready.
"""

import json
import sys

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

manager = KernelManager()
manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipyflow.kernel", "-f", "{connection_file}"])
manager.start_kernel(stdout=sys.stderr)
client = manager.client()
client.start_channels()
client.wait_for_ready(120)


def exchange(kind, content, metadata=None):
    request = client.session.msg(kind, content, metadata=metadata or {})
    client.shell_channel.send(request)
    while True:
        message = client.get_iopub_msg(timeout=600)
        if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
            if message["content"].get("execution_state") == "idle":
                return
            yield message["msg_type"], message["content"]


def execute(cell_id, source):
    messages = exchange(
        "execute_request", {"code": source, "silent": False, "stop_on_error": False}, {"cellId": cell_id}
    )
    kinds = ("stream", "display_data", "execute_result", "error")
    return [{**content, "output_type": kind} for kind, content in messages if kind in kinds]


def schedule(cells):
    metadata = {id: {"index": index, "content": source, "type": "code"} for index, (id, source) in enumerate(cells)}
    data = {"type": "compute_exec_schedule", "cell_metadata_by_id": metadata}
    replies = [
        content["data"] for kind, content in exchange("comm_msg", {"comm_id": "c", "data": data}) if kind == "comm_msg"
    ]
    return replies[-1] if replies else {}


def closure(start, edges):
    found = list(start)
    for cell_id in found:
        found += [other for other in edges.get(cell_id, []) if other not in found]
    return set(found)


def behind(state):
    return state.get("waiting_cells", []) + state.get("ready_cells", [])


list(exchange("comm_open", {"comm_id": "c", "target_name": "ipyflow", "data": {"exec_mode": "reactive"}}))
state = {}
for line in sys.stdin:
    request = json.loads(line)
    orphans = [child for cell_id in request["deleted"] for child in state.get("cell_children", {}).get(cell_id, [])]
    state = schedule(request["cells"])
    start = request["start"] + orphans + (behind(state) if request["moved"] else [])
    chosen = closure(closure(start, state.get("cell_children", {})), state.get("stale_parents", {}))
    outputs = {cell_id: execute(cell_id, source) for cell_id, source in request["cells"] if cell_id in chosen}
    state = schedule(request["cells"])
    print(json.dumps({"outputs": outputs, "behind": behind(state)}), flush=True)
manager.shutdown_kernel(now=True)
