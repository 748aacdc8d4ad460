"""A real two-node Ray cluster that listens on 127.0.0.1 only and contacts nothing else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system: use 127.0.0.1, and look for no public address.
}
NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}}
QUICK_FAILURE = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 1000}


@contextmanager
def loopback_cluster() -> Iterator[tuple[Any, Any]]:
    """Give a ``ray.cluster_utils.Cluster`` and its worker node. Use this before anything imports Ray.

    Ray's API server is not started. Even with the dashboard and usage statistics off, it asks cloud metadata services
    where it runs, and reports that statistics are off.
    """
    with patch.dict(os.environ, ENVIRONMENT):
        from ray.cluster_utils import Cluster

        cluster = Cluster(enable_token_auth=False)
        try:
            with patch("ray._private.node.Node.start_api_server"):
                cluster.add_node(**NODE, include_dashboard=False, no_monitor=True, _system_config=QUICK_FAILURE)
            yield cluster, cluster.add_node(**NODE)
        finally:
            cluster.shutdown()
