"""Tying a worker process to the life of its parent."""

import ctypes
import os
import signal
import sys
import threading
import time

_PR_SET_PDEATHSIG = 1
_SYNCHRONIZE, _FOR_EVER = 0x00100000, -1


def end_with(parent: int) -> None:
    """Have this process end as soon as its parent has, however that ends.

    On Linux the kernel kills it, also inside compiled code that holds the GIL. Elsewhere a thread watches.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()  # The parent may be dead already.


def _watch(parent: int) -> None:
    if sys.platform == "win32":  # An orphan there keeps its parent's id.
        kernel = ctypes.windll.kernel32
        kernel.WaitForSingleObject(kernel.OpenProcess(_SYNCHRONIZE, False, parent), _FOR_EVER)
    else:
        while os.getppid() == parent:
            time.sleep(0.25)
    os._exit(1)
