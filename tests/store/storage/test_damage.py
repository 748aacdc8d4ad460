"""Each kind of file, damaged in each way: the error names it, the rest works, and the cure that is named cures."""

import shutil
import tarfile
from datetime import timedelta
from pathlib import Path

import lancedb
import pytest

from unipoly_store import PolymerStore, UnipolyError
from unipoly_store.storage import indexes
from unipoly_store.storage.disk.tables import manifest_name, version_files
from unipoly_store.storage.errors import DamageError

HARMS = {
    "truncated": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "missing": Path.unlink,
}
VALUES = "SELECT polymer_id, property, value FROM measurements ORDER BY ALL"
STORED = "*CC(*)c1ccccc1"
each_harm = pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)


def unpack(folder):
    with tarfile.open(Path(__file__).parent / "formats" / "format_1_full.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return PolymerStore(folder / "format_1")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A small store with one head and a snapshot ``sound``, since which ``reports`` has got a file of each kind."""
    store = unpack(tmp_path_factory.mktemp("original"))
    store.snapshot("delete", "first")
    with store.write() as transaction:
        transaction.catalog.heads = {"modulus:mlp": transaction.catalog.heads["modulus:mlp"]}
    store.snapshot("create", "sound")
    with store.write() as transaction:
        rows = transaction.state.table("reports")
        transaction.overwrite("reports", rows)
        transaction.delete_polymers("reports", [rows["polymer_id"][0].as_py()])
    return store


@pytest.fixture
def store(original, tmp_path):
    copy = PolymerStore(shutil.copytree(original.path, tmp_path / "store"))
    with copy.write():  # Links the mirror's files again.
        return copy


def file_of(store, table, part):
    state = PolymerStore(store.path).read()
    folder = state.table_folder(table)
    return folder / next(name for name in version_files(folder, state.dataset(table)) if name.startswith(part))


def problems(store, **options):
    return [row["detail"] for row in store.check(**options).to_pylist() if row["kind"] == "integrity"]


@each_harm
@pytest.mark.parametrize("part", ["data", "_deletions", "_versions"])
def test_a_tables_file(store, original, part, harm):
    file = file_of(store, "reports", part)
    harm(file)
    with pytest.raises(DamageError, match=rf"reports: .*{file.name}.*(snapshot restore|--repair)"):
        store.sql(VALUES)
    assert store.sql("SELECT count(smiles) FROM polymers") == original.sql("SELECT count(smiles) FROM polymers")
    store.snapshot("restore", "sound")
    assert store.sql(VALUES) == original.sql(VALUES, snapshot="sound")
    with pytest.raises(DamageError, match="reports"):  # Its version's number has not gone to other rows.
        store.sql(VALUES, snapshot="before-restore-1")


def test_every_command_names_the_damage(store, cli, write_csv, tmp_path):
    HARMS["zeroed"](file_of(store, "reports", "data"))
    for command in (
        ["info"],
        ["show", STORED],
        ["search", "--smiles", STORED, "--where", "tg > 300"],
        ["sql", "FROM measurements"],
        ["train", "--property", "tg"],
        ["predict", "--property", "modulus", "--all"],
        ["export", "--output", tmp_path / "all.csv"],
        ["report", "--output", tmp_path / "report.html"],
        ["remove", "--polymer", STORED],
    ):
        result = cli(*command, store=store)
        assert result.exit_code == 1, (command, result.stderr)
        assert "is damaged. reports: tables/reports/data/" in result.stderr, command
    with pytest.raises(UnipolyError, match=r"The query failed.*nope"):
        store.sql("SELECT nope FROM measurements")
    store.snapshot("create", "unaffected")


def test_check_finds_one_changed_byte_and_restore_refuses_a_snapshot_that_shares_it(store):
    file = file_of(store, "embeddings", "data")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    (problem,) = problems(store)
    assert f"{file.name} has changed" in problem
    with pytest.raises(DamageError, match=r"snapshot sound.*earlier snapshot"):
        store.snapshot("restore", "sound")


@pytest.mark.parametrize("folder", ["tables/reports", "reports.lance"])
def test_repair_takes_a_lost_file_from_its_other_name(store, original, folder):
    (store.path / folder / "data" / file_of(store, "reports", "data").name).unlink()
    (problem,) = problems(store)
    assert "--repair" in problem
    assert problems(store, repair=True) == []
    assert store.sql(VALUES) == original.sql(VALUES)


@each_harm
def test_an_index(numbers, monkeypatch, harm):
    monkeypatch.setattr(indexes, "MIN_ROWS", 1)
    numbers.add(4)
    store = PolymerStore(numbers.path)
    store.snapshot("create", "indexed")
    harm(file_of(numbers, "numbers", "_indices"))
    (problem,) = problems(store)
    assert "_indices" in problem
    twin = PolymerStore(shutil.copytree(store.path, store.path.with_name("twin")))
    twin.snapshot("restore", "indexed")
    assert [problem for problem in problems(twin) if not problem.startswith("snapshot")] == []
    assert problems(store, repair=True) == []
    assert indexes.indexed_rows(store.read().dataset("numbers")) == {"polymer_id": 4}
    assert store.read().rows("numbers", ["p2"])["n"].to_pylist() == [2]


@each_harm
def test_the_catalog(store, original, harm):
    harm(store.path / "catalog.json")
    with pytest.raises(DamageError, match=r"catalog\.json.*--repair"):
        store.info()
    assert store.snapshot()["name"].to_pylist() == ["sound"]
    store.snapshot("restore", "sound")
    assert store.sql(VALUES) == original.sql(VALUES, snapshot="sound")
    assert store.sql(VALUES, snapshot="before-restore-1") == original.sql(VALUES)


def test_the_catalog_is_repaired_or_with_its_spare_gone_restored(store, original, write_csv):
    (store.path / "catalog.json").unlink()
    with pytest.raises(DamageError, match="catalog"):
        store.ingest(write_csv("lab.csv", "smiles\n*CC*\n"))
    assert problems(store, repair=True) == []
    assert store.sql(VALUES) == original.sql(VALUES)
    for name in ("catalog.json", "catalog.spare"):
        (store.path / name).unlink()
    with pytest.raises(DamageError, match="snapshot restore"):
        store.check(repair=True)
    store.snapshot("restore", "sound")
    assert store.sql(VALUES) == original.sql(VALUES, snapshot="sound")


def test_a_snapshot(store, original, no_grace):
    store.snapshot("create", "other")
    file = store.path / "snapshots" / "format-2" / "other.json"
    saved = file.read_bytes()
    HARMS["truncated"](file)
    for use in (lambda: store.sql(VALUES, snapshot="other"), lambda: store.snapshot("restore", "other")):
        with pytest.raises(DamageError, match=r"snapshot other.*snapshot delete other"):
            use()
    assert [problem.split(":")[0] for problem in problems(store)] == ["snapshot other"]
    assert store.info().num_rows == 1
    assert store.snapshot("restore", "sound")["polymers"].null_count == 1
    store.snapshot("delete", "before-restore-1")
    store.remove(polymer=STORED)
    file.write_bytes(saved)  # From a backup. Its data is still there.
    assert store.sql(VALUES, snapshot="other") == original.sql(VALUES)


@pytest.mark.parametrize(
    ("name", "harm"), list(zip(["card.json", "head.npz", "held_out.parquet"], HARMS.values(), strict=True))
)
def test_a_heads_file(store, name, harm):
    harm(store.read().head_folder("modulus:mlp") / name)
    (problem,) = problems(store)
    assert problem.startswith("head modulus:mlp")
    assert name in problem
    assert store.search(STORED).num_rows


def test_each_damaged_head_of_format_1_is_found(tmp_path):
    store = unpack(tmp_path)
    names = list(store.read().catalog.heads)[:3]
    for name, file in zip(names, ["card.json", "head.npz", "held_out.parquet"], strict=True):
        HARMS["truncated"](store.read().head_folder(name) / file)
    assert [problem.split(": ")[0] for problem in problems(store)] == [f"head {name}" for name in names]


@pytest.mark.parametrize(
    ("name", "harm"), list(zip(["config.json", "model.safetensors", "card.json"], HARMS.values(), strict=True))
)
def test_a_models_file(store, original, name, harm):
    harm(PolymerStore(store.path).read().model_folder() / name)
    for use in (
        store.embed,
        lambda: store.search("*CC(*)CCCI"),
        lambda: store.search(STORED, where="embed('*CC(*)CCCI') IS NULL"),
    ):
        with pytest.raises(DamageError, match=r"model .*embed --model"):
            use()
    assert store.search(STORED).num_rows
    with store.write() as transaction:
        transaction.keep_model(original.read().model_folder(), transaction.state.space.model_id)
    assert store.read().model_folder().is_dir()


def test_restore_cures_a_store_of_format_1(tmp_path):
    store = unpack(tmp_path)
    expected, state = store.sql(VALUES, snapshot="first"), store.read()
    name = next(
        name
        for name, version in state.catalog.tables.items()
        if version > store.read("first").catalog.tables.get(name, version)
    )
    HARMS["zeroed"](state.table_folder(name) / manifest_name(state.catalog.tables[name]))
    (store.path / "snapshots" / "broken.json").write_text("{")
    store = PolymerStore(store.path)
    with pytest.raises(DamageError, match=name):
        store.snapshot("create", "later")
    store.snapshot("restore", "first")
    assert store.sql(VALUES) == expected
    assert {problem.split(":")[0] for problem in problems(store)} == {"snapshot broken", "snapshot before-restore-1"}


@pytest.mark.filterwarnings("ignore:optimize")
def test_repair_cures_a_store_of_format_1_that_was_optimized(tmp_path):
    store = unpack(tmp_path)
    expected = store.sql(VALUES), store.sql(VALUES, snapshot="first")
    lancedb.connect(store.path).open_table("reports").optimize(cleanup_older_than=timedelta(0))
    store = PolymerStore(store.path)
    with pytest.raises(DamageError, match=r"reports.*--repair"):
        store.sql(VALUES)
    assert problems(store, repair=True) == []
    assert (store.sql(VALUES), store.sql(VALUES, snapshot="first")) == expected
