import subprocess
import sys

# Stops at the moment when ONNX Runtime would load, so that even a failing test sends nothing.
PROBE = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)

class Stop:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Stop())
from unipoly.transformer import PolymerEmbedder
PolymerEmbedder(device="cpu").transform(["*CCO*"])
"""


def test_telemetry_is_off_before_onnx_runtime_loads():
    assert subprocess.run([sys.executable, "-c", PROBE], capture_output=True, text=True).stdout == "1\n"
