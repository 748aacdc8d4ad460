"""From format 1 to format 2."""

from typing import TYPE_CHECKING

from unipoly_store.storage.formats.step import Content, Step

if TYPE_CHECKING:
    from unipoly_store.storage.catalog import Catalog


def _catalog(content: Content) -> Content:
    return content


def _head_card(card: Content, catalog: "Catalog") -> Content:
    """A head of format 1 read every descriptor of its space, in the stored order."""
    names = catalog.spaces[card["space"]].descriptor_names if "descriptors" in card["features"] else []
    return {key: value for key, value in card.items() if key != "format"} | {"descriptors": names}


STEP = Step(_catalog, _head_card, {})
