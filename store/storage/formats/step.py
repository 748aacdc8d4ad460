"""What it takes to go from one format to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

if TYPE_CHECKING:
    from unipoly_store.storage.catalog import Catalog

Content = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """Functions that write nothing, so that reading an older store and upgrading it give the same result.

    ``catalog`` and ``head_card`` turn the JSON of one format into that of the next. Each of ``tables`` is given a whole
    table, and gives it back in the next format. A table that is not listed stays as it is.
    """

    catalog: Callable[[Content], Content]
    head_card: Callable[[Content, "Catalog"], Content]
    tables: Mapping[str, Callable[[pa.Table], pa.Table]]
