"""The public class. Each method is the twin of the command with the same name."""

from unipoly_store.captioning.caption import caption
from unipoly_store.deciding.screen import screen
from unipoly_store.deciding.suggest import suggest
from unipoly_store.explaining.explain import explain
from unipoly_store.export.export import export
from unipoly_store.finetuning.evaluate import evaluate
from unipoly_store.finetuning.finetune import finetune
from unipoly_store.ingestion.ingest import ingest
from unipoly_store.ingestion.removal import remove
from unipoly_store.inspection.check import check
from unipoly_store.inspection.damage import naming_damage
from unipoly_store.inspection.info import info
from unipoly_store.inspection.show import show
from unipoly_store.inspection.sql import sql
from unipoly_store.learning.dataset import features
from unipoly_store.learning.predict import predict
from unipoly_store.learning.train import train
from unipoly_store.report.report import report
from unipoly_store.search.search import search
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshots import snapshot
from unipoly_store.vectors.spaces import embed


@naming_damage
class PolymerStore(Database):
    """A folder of polymers, their embeddings and their measurements.

    ``path`` defaults to ``$UNIPOLY_STORE``, or else ``./polymers.lancedb``. The first ``ingest`` creates the folder.
    Tables come back as Arrow tables, and a user's mistake or a damaged file raises ``UnipolyError``.

    >>> store = PolymerStore("polymers.lancedb")
    >>> store.ingest("examples/polymers.csv")
    >>> store.search("*CC(*)c1ccccc1", k=5).to_pandas()
    """

    ingest = ingest
    caption = caption
    embed = embed

    search = search
    sql = sql
    show = show
    info = info
    check = check

    features = features
    train = train
    predict = predict
    finetune = finetune
    evaluate = evaluate

    screen = screen
    suggest = suggest
    explain = explain

    export = export
    report = report
    snapshot = snapshot
    remove = remove
