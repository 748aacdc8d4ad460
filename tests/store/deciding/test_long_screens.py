import itertools
import logging
import os
import signal
import subprocess
import sys

import pytest

from unipoly_store import PolymerStore, UnipolyError
from unipoly_store.deciding import checkpoint, shortcut
from unipoly_store.deciding.layout import summary_of

GROUPS = ["C", "O", "C(C)", "C(F)", "C(=O)", "c1ccc(cc1)"]
COPOLYMER = "*CC(*)c1ccc(C#N)cc1 60 mol% + *CC(*)C#N 40 mol%"
WANT = "tg > 40 C"
KILLED = """
import os, signal, sys
from unipoly_store import PolymerStore
from unipoly_store.deciding import checkpoint, shortcut

shortcut.SHORT, shortcut.WINDOW, checkpoint.INTERVAL = 500, 768, 0
die = lambda task, done, total: done > 768 and os.kill(os.getpid(), signal.SIGKILL)
PolymerStore(sys.argv[1]).screen(sys.argv[2], want=sys.argv[3], progress=die)
"""


@pytest.fixture(autouse=True)
def small_windows(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(shortcut, "SHORT", 500)
    monkeypatch.setattr(shortcut, "WINDOW", 768)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setenv("UNIPOLY_CACHE", str(tmp_path / "cache"))
    caplog.set_level(logging.INFO, "unipoly_store")


@pytest.fixture
def file(write_csv):
    texts = ["*C" + "C".join(choice) + "*" for choice in itertools.product(GROUPS, repeat=4)]
    texts[100], texts[900], texts[1200] = "junk", "*[C]C*", COPOLYMER
    return write_csv("long.csv", "id,smiles\n" + "".join(f"n{place},{text}\n" for place, text in enumerate(texts)))


@pytest.fixture
def store(tmp_path):
    return PolymerStore(tmp_path / "none")


def saved(tmp_path):
    return sorted((tmp_path / "cache" / "screens").glob("*/*"))


def assert_alike(one, other):
    one, other = one.sort_by("id"), other.sort_by("id")  # Rounding may order two spellings of one polymer.
    assert one["id"].equals(other["id"]) and one.schema.equals(other.schema)
    assert one["predicted_tg"].to_pylist() == pytest.approx(other["predicted_tg"].to_pylist())


def interrupt(task, done, total):
    if done > 1024:
        raise KeyboardInterrupt


def test_the_first_model_changes_nothing_but_the_work(store, file, caplog):
    whole = store.screen(file, want=WANT, exhaustive=True)
    assert "first model" not in caplog.text and 10 < len(whole) < 200 and "n1200" in whole["id"].to_pylist()
    caplog.clear()
    assert_alike(store.screen(file, want=WANT), whole)
    assert "A quick first model dropped" in caplog.text and "2 of 1,296 candidates could not be read" in caplog.text


def test_with_none_left_the_message_is_that_of_the_full_models(store, file):
    quick, whole = (
        summary_of(store.screen(file, want="tg > 400 C", exhaustive=each))["said"] for each in (False, True)
    )
    assert "the most: about 1,294 of 1,294" in quick
    assert quick.splitlines()[1:4] == whole.splitlines()[1:4]


@pytest.mark.skipif(os.name == "nt", reason="It has no SIGKILL.")
def test_a_killed_run_resumes_to_the_same_result(store, file, tmp_path, caplog):
    unbroken = store.screen(str(file), want=WANT)
    assert not saved(tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED, store.path, file, WANT]).returncode == -signal.SIGKILL
    assert saved(tmp_path)[0].parent.stat().st_mode & 0o077 == 0
    resumed = store.screen(str(file), want=WANT)
    assert "Resuming an interrupted run after 768 candidates" in caplog.text
    assert resumed.equals(unbroken, check_metadata=True)
    assert not list((tmp_path / "cache" / "screens").iterdir())


def test_only_the_same_request_resumes(store, file, tmp_path, caplog):
    request = {"want": WANT, "minimize": "tg", "top": 5, "exhaustive": True}
    unbroken = store.screen(file, **request)
    with pytest.raises(KeyboardInterrupt):
        store.screen(file, **request, progress=interrupt)
    text = file.read_text()
    for change in ({"want": "tg > 41 C"}, {"top": 6}, {"in_domain": True}, {}):
        file.write_text(text if change else text.replace("n7,", "m7,"))
        with pytest.raises(ZeroDivisionError):
            store.screen(file, **request | change, progress=lambda *_: 1 / 0)
    assert "Resuming" not in caplog.text
    file.write_text(text)
    assert store.screen(file, **request).equals(unbroken, check_metadata=True)
    assert "after 1,024 candidates" in caplog.text


def test_a_damaged_checkpoint_is_passed_over(store, file, tmp_path, caplog):
    with pytest.raises(KeyboardInterrupt):
        store.screen(file, want=WANT, progress=interrupt)
    saved(tmp_path)[0].write_bytes(b"PK")
    assert store.screen(file, want=WANT).equals(store.screen(file, want=WANT))
    assert "is damaged" in caplog.text


def test_a_bad_ray_address_is_refused(store, file):
    with pytest.raises(UnipolyError, match="HOST:PORT"):
        store.screen(file, want=WANT, ray="head")
    with pytest.raises(UnipolyError, match="HOST:PORT"):
        store.predict("tg", file=file, ray="head")
    with pytest.raises(UnipolyError, match="--ray is for --file"):
        store.predict("tg", "*CC*", ray="head")
