"""Running a network in ONNX Runtime, which is far smaller than torch, transformers and PyG, and starts far sooner."""

import json
import os
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from unipoly.embedding.graphs import weight_list
from unipoly.errors import UnipolyError
from unipoly.models.inputs import Arrays

# Without this, ONNX Runtime starts an uploader and writes a device id as it loads, before its API can turn them off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
_SLOWER = {"SkipLayerNormFusion"}  # On a CPU, than the two steps that it fuses.


class OnnxRunner:
    """Runs a shipped ``graph`` with the tensors of the safetensors file ``weights``, in float32."""

    def __init__(self, graph: Path, weights: Path, threads: int | None = None) -> None:
        import onnxruntime
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail

        onnxruntime.disable_telemetry_events()  # For the Windows builds that ignore the variable.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # RDKit's workers need the cores.
        names = json.loads(weight_list(graph).read_bytes())
        try:
            with safe_open(weights, "numpy") as file:
                arrays = [np.asarray(file.get_tensor(name), np.float32) for name in names]
            values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays))
            options.add_external_initializers(names, values)  # The session copies them.
            self.session = onnxruntime.InferenceSession(
                graph, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except (OSError, SafetensorError, Fail) as error:
            raise UnipolyError(
                f"{weights} is damaged, or is not this model's. Restore it, or delete it if it is in the cache."
            ) from error
        self.inputs = [each.name for each in self.session.get_inputs()]

    def __call__(self, arrays: Arrays) -> list[np.ndarray]:
        return self.session.run(None, {name: arrays[name] for name in self.inputs})
