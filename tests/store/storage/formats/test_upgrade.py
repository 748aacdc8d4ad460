"""A store of format 1 gives what its own release recorded: as it is, once upgraded, and after a killed upgrade.

Release 0.1.0 wrote the archive from model-compiled values, with a small model of its own and a finetuned one.
For size, the heads' and models' arrays were thinned and rounded before they were saved. Never write it again.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

from unipoly.captions.offline import offline_caption
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors import named
from unipoly_store import PolymerStore
from unipoly_store.schemas.tables import FORMAT_VERSION

KILLS = 10


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with tarfile.open(Path(__file__).with_name("format_1_full.tar.xz")) as packed:
        packed.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def recorded(archive):
    return json.loads((archive / "recorded.json").read_bytes())


@pytest.fixture(autouse=True)
def captions_of_that_release(monkeypatch):
    """A caption is an input of the fused vector, and later releases word those of new polymers differently."""
    captions = json.loads(Path(__file__).with_name("format_1_captions.json").read_bytes())
    monkeypatch.setattr(
        "unipoly.featurise.offline_caption",
        lambda chain, facts: captions.get(chain.smiles) or offline_caption(chain, facts),
    )


@pytest.fixture
def store(archive, tmp_path):
    return PolymerStore(shutil.copytree(archive, tmp_path / "copy") / "format_1")


def same(found, expected, tolerance=1e-6):
    """Whether a table's recorded columns are as they were. It may have more."""
    for name, values in expected.items():
        column = found[name].to_pylist()
        if any(isinstance(value, float) for value in values):
            assert column == [value and pytest.approx(value, rel=tolerance, abs=1e-9) for value in values], name
        elif name.endswith(("fused", "_structure", "_vec")):
            assert column == [row and pytest.approx(row, abs=1e-6) for row in values], name
        else:
            assert column == values, name


def assert_tables(store, recorded):
    for snapshot, views in ((None, recorded["views"]), ("first", recorded["snapshot"])):
        for view in views.values():
            columns = ", ".join(f'"{name}"' for name in view["rows"])
            same(store.sql(f"SELECT {columns} FROM ({view['query']}) ORDER BY ALL", snapshot=snapshot), view["rows"])


def assert_heads(store, recorded, polymers=slice(None)):
    for head in recorded["heads"]:
        found = store.predict(head["property"], recorded["candidates"][polymers], head=head["head"])
        same(found, {name: values[polymers] for name, values in head["predictions"].items()}, 1e-3)


def assert_whole(store, recorded):
    assert_tables(store, recorded)
    assert_heads(store, recorded)
    listed = store.info()["heads"][0].as_py()
    assert [(head["head"], head["r2"], head["stale"]) for head in listed] == [
        (head["head"], head["r2"], None) for head in recorded["heads"]
    ]
    for by, hits in recorded["search"].items():
        same(store.search(recorded["candidates"][0], k=4, by=by), hits, 1e-3)
    assert "integrity" not in store.check()["kind"].to_pylist()


def write_nothing(store):
    with store.write():
        pass


def version(store):
    return json.loads((store.path / "catalog.json").read_bytes())["format_version"]


def test_reading_it_writes_nothing(store, recorded):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in (store.path, *store.path.rglob("*"))}

    before = stamps()
    assert_whole(store, recorded)
    assert stamps() == before


def test_the_first_write_upgrades_it_and_its_snapshot(store, recorded):
    created = store.snapshot()
    write_nothing(store)
    assert version(store) == store.read("first").catalog.format_version == FORMAT_VERSION
    assert store.snapshot() == created
    assert_whole(store, recorded)
    for state in (store.read(), store.read("first")):
        for name in state.catalog.heads:
            assert b"unipoly" not in np.load(state.head_folder(name) / "head.npz")["layout"].tobytes()
    store.snapshot("restore", "first")
    same(store.predict("density", recorded["candidates"]), recorded["snapshot_head"], 1e-3)


@pytest.mark.parametrize("upgraded", [False, True])
def test_its_conditions_are_typed(store, upgraded):
    if upgraded:
        write_nothing(store)
    query = "SELECT name, number, c.unit, text FROM conditions c JOIN measurements USING (measurement_id) WHERE raw = ?"
    assert [tuple(row.values()) for row in store.sql(f"{query} ORDER BY 1", ["345 ± 2"]).to_pylist()] == [
        ("atmosphere", None, None, "nitrogen"),
        ("method", None, None, "DSC"),
        ("mn", 3000, "g/mol", None),
    ]


def test_ingesting_its_files_again_picks_up_the_copolymer_that_was_set_aside(store):
    query = "SELECT polymer_id, property, value, raw FROM measurements ORDER BY ALL"
    before = store.sql(query).to_pylist()
    summary = store.ingest([store.path.parent / name for name in ("handbook.csv", "lab.csv")])
    new = [row for row in store.sql(query).to_pylist() if row not in before]
    assert (summary.polymers_added, summary.polymers_removed, store.sql(query).num_rows) == (1, 0, len(before) + 1)
    assert [(store.show(row["polymer_id"])["kind"][0].as_py(), row["value"]) for row in new] == [("random", 380)]


def test_its_finetuned_model_still_predicts(store, recorded):
    same(
        store.predict("tg", recorded["candidates"], model=store.path.parent / "finetuned"), recorded["finetuned"], 1e-3
    )


def upgrade_until(path, last_call):
    """Upgrade, and be killed at this call that touches the disk. If there is none, note how many there were."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event == "c_call" and argument.__name__ in ("open", "mkdir", "replace", "unlink", "utime", "fsync")
        calls += event == "return" and frame.f_code.co_name in ("write_dataset", "create", "delete")
        if calls == last_call:
            os.kill(os.getpid(), signal.SIGKILL)

    from unipoly.heads.saving import archive  # noqa: F401  Importing it opens many files.

    sys.setprofile(count)
    write_nothing(PolymerStore(path))
    sys.setprofile(None)
    (path.parent / "calls").write_text(str(calls))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_upgrade_leaves_the_old_store_or_the_new(archive, recorded, tmp_path):
    def run(last_call):
        path = shutil.copytree(archive / "format_1", tmp_path / str(last_call))
        return PolymerStore(path), subprocess.run(
            [sys.executable, __file__, path, str(last_call)], check=False
        ).returncode

    assert run(-1)[1] == 0
    calls, moments, left = int((tmp_path / "calls").read_text()), random.Random(0), set()
    for part in range(KILLS):  # One kill at random in each tenth of the work, and the last at its very end.
        store, status = run(calls if part == KILLS - 1 else 1 + int((part + moments.random()) * calls / KILLS))
        assert status == -signal.SIGKILL
        left.add(version(store))
        assert_tables(store, recorded)
        assert_heads(store, recorded, slice(1, 2))
        write_nothing(store)
        assert version(store) == FORMAT_VERSION
        assert_heads(store, recorded, slice(1, 2))
        assert "integrity" not in store.check()["kind"].to_pylist()
    assert left == {1, FORMAT_VERSION}


def test_a_damaged_head_does_not_block_the_upgrade(store, recorded):
    (store.read().head_folder("modulus:mlp") / "head.npz").write_bytes(b"damaged")
    write_nothing(store)
    assert_tables(store, recorded)


def test_descriptors_may_be_added_and_reordered(store, recorded, monkeypatch):
    computed = named.descriptor_columns
    monkeypatch.setattr(
        named,
        "descriptor_columns",
        lambda chains: {"new": np.full(len(chains), 7.0)} | dict(reversed(computed(chains).items())),
    )
    monkeypatch.setattr(named, "DESCRIPTOR_NAMES", ("new", *reversed(named.DESCRIPTOR_NAMES)))
    monkeypatch.setattr("unipoly.featurise.features._known", {})
    assert_heads(store, recorded)
    same(store.search(recorded["candidates"][0], k=4), recorded["search"]["fused"], 1e-3)


def test_every_stored_descriptor_keeps_its_meaning(store):
    stored = store.sql(
        "SELECT smiles, descriptors.* EXCLUDE (polymer_id) FROM polymers JOIN descriptors USING (polymer_id)"
    )
    for row in stored.to_pylist():
        computed = named.named_descriptors(Chain(row.pop("smiles")))
        assert {name: computed[name] for name in row} == pytest.approx(row, rel=1e-4, abs=1e-5)


if __name__ == "__main__":
    upgrade_until(Path(sys.argv[1]), int(sys.argv[2]))
