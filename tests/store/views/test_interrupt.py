import signal
import threading
import time

import pyarrow as pa
import pytest

from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.filtering import CandidateFilter

# One task for DuckDB, of about a minute.
LONG = "(SELECT sum(a.range * b.range) FROM range(120000) a, range(120000) b)"
RUNS = {
    "sql": lambda store: store.sql(f"SELECT {LONG}"),
    "search": lambda store: store.search("*CC*", where=f"tg < {LONG}"),
    "train": lambda store: store.train("tg", where=f"value < {LONG}"),
    "predict": lambda store: CandidateFilter(store.read(), f"n < {LONG}", [])(pa.table({"n": [1]}), [Candidate("")]),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_ctrl_c_stops_a_long_query(example_store, run):
    example_store.sql("SELECT 1")
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    timer = threading.Timer(0.7, signal.raise_signal, [signal.SIGINT])
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            run(example_store)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier)
    assert time.monotonic() - start < 5
    assert example_store.sql("SELECT 1")[0].to_pylist() == [1]
