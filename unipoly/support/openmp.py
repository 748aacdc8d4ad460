"""Letting torch and LightGBM share a process on macOS."""

import os
import sys


def keep_runtimes_apart() -> None:
    """On macOS, have no OpenMP runtime start threads, unless ``OMP_NUM_THREADS`` says otherwise.

    torch, LightGBM and scikit-learn each load their own libomp there. A worker thread of one then crashes in another's
    code, whichever was imported first (pytorch/pytorch#191933). A runtime reads the variable when it is first used.
    """
    if sys.platform == "darwin" and "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)
