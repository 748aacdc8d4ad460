"""The indexes that keep a large store quick.

The vector index is an inverted file over the uncompressed ``fused`` vectors. Lance scans the rows that an index does
not cover yet.
"""

import logging

import lance

from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)

INDEXED_VECTOR = "fused"
MIN_ROWS = 50_000  # Below this, a scan is as quick as an index.
MAX_UNINDEXED = 2_000
PARTITION_SIZE = 512
_LOOKED_UP = ("polymer_id", "key")


def refresh_indexes(transaction: Transaction, name: str) -> None:
    """Build the indexes of a table that has grown large, and bring them up to date once enough rows are new."""
    dataset = transaction.writable(name)
    if dataset is None or (rows := dataset.count_rows()) < MIN_ROWS:
        return
    indexed = indexed_rows(dataset)
    for column in _LOOKED_UP:
        if column in dataset.schema.names and column not in indexed:
            dataset.create_scalar_index(column, "BTREE")
    # The partitions are learned afresh at each power of two, so that they keep their size and follow the data.
    if INDEXED_VECTOR in dataset.schema.names and rows.bit_length() > indexed.get(INDEXED_VECTOR, 0).bit_length():
        _build_vector_index(dataset)
    if rows - min(indexed_rows(dataset).values(), default=rows) > MAX_UNINDEXED:
        dataset.optimize.optimize_indices()
    transaction.pin(name, dataset)


def drop_indexes(transaction: Transaction, name: str) -> None:
    """Drop a table's indexes. Tidying builds them again."""
    if (dataset := transaction.writable(name)) is not None:
        for index in dataset.describe_indices():
            dataset.drop_index(index.name)
        transaction.pin(name, dataset)


def _build_vector_index(dataset: lance.LanceDataset) -> None:
    logger.info("Indexing %s vectors.", f"{dataset.count_rows():,}")
    dataset.create_index(
        INDEXED_VECTOR,
        "IVF_FLAT",
        metric="cosine",
        replace=True,
        target_partition_size=PARTITION_SIZE,
        sample_rate=32,
        max_iters=15,
    )


def indexed_rows(dataset: lance.LanceDataset) -> dict[str, int]:
    """For each column that has an index, how many rows it covers."""
    return {index.field_names[0]: index.num_rows_indexed for index in dataset.describe_indices()}
