"""The way into reading: ``plan_files`` decides how files are read, and each plan streams its rows."""

import logging
import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from unipoly.chem.statement import Basis
from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.frames import Data, Frame, Origin, origin_of
from unipoly_store.reading.formats.registry import read_sheets
from unipoly_store.reading.options import Options
from unipoly_store.reading.plans.row_reader import RowReader
from unipoly_store.reading.plans.table import TablePlan, plan_structures, plan_table
from unipoly_store.reading.rows import ColumnPlan, Row
from unipoly_store.reading.tables.layout import Table, find_table
from unipoly_store.reading.values.resolve import Resolver
from unipoly_store.schemas.properties import Property

logger = logging.getLogger(__name__)

_MOST_QUESTIONS = 50


@dataclass(frozen=True)
class FilePlan:
    """How a file is read.

    ``properties`` are those that it gives values for, with their stored units, and ``units_read`` says in which unit
    each was read and why. ``used_options`` holds the keys of the options that applied to this file. ``notes`` are
    (what, how it was taken) for the summary, and are complete once the rows have been read.
    """

    path: Origin
    columns: list[ColumnPlan]
    properties: dict[str, Property]
    units_read: dict[str, str]
    used_options: set[str]
    tables: list[TablePlan]
    notes: list[tuple[str, str]]

    def rows(self) -> Iterator[Row]:
        """Stream the rows in order, reading the file afresh."""
        with _readable(self.path):
            for plan in self.tables:
                yield from RowReader(plan, plan.table.sheet.name if len(self.tables) > 1 else None)


def plan_files(
    paths: Sequence[Data],
    *,
    columns: Mapping[str, str],
    units: Mapping[str, str],
    known: Mapping[str, Property],
    log: Collection[str] = (),
    structures_only: bool = False,
    shares: Basis | None = None,
    monomers: Mapping[str, str] = MappingProxyType({}),
    encoding: str | None = None,
    with_conditions: bool = False,
) -> list[FilePlan]:
    """Look through whole files and decide how to read them, or raise ``UnipolyError`` with what the user must say.

    ``columns`` maps headers to roles or property names, ``units`` maps properties to the units in which the files give
    them, and ``log`` names logarithmic properties. ``known`` holds the properties already stored; each file also knows
    those of the files before it. With ``structures_only``, no values are read, and conditions only
    ``with_conditions``. ``shares`` is the basis of shares that state none, and ``monomers`` maps a monomer's name to
    its structure, or to the label of its meaning or its way to react. One error lists the questions of all files.

    A unit that some column lacks is meant for that column, and leaves alone the columns that state their own. One
    that no column lacks can only be meant to correct a stated unit, and does.
    """

    def plan_each(options: Options) -> list[FilePlan]:
        plans, held, questions = [], dict(known), []
        for path in origins:
            try:
                plans.append(_plan(path, Resolver(held, replace(options, used=set())), structures_only))
            except UnipolyError as error:
                questions.append(str(error))
                continue
            questions += [question for table in plans[-1].tables for question in table.questions]
            held = held | plans[-1].properties
        if questions:
            raise UnipolyError(_listed(list(dict.fromkeys(questions))))
        return plans

    origins = [origin_of(path) for path in paths]
    options = Options(columns, units, log, shares, monomers, encoding, with_conditions)
    plans = plan_each(options)
    corrections = options.contradicted - options.filling
    return plan_each(replace(options, overriding=corrections)) if corrections else plans


def plan_file(path: Data, **options: Any) -> FilePlan:
    """``plan_files`` for one file."""
    return plan_files([path], **options)[0]


def _listed(questions: list[str]) -> str:
    if len(questions) == 1:
        return questions[0]
    lines = [f"{number}. {question}" for number, question in enumerate(questions[:_MOST_QUESTIONS], 1)]
    more = [f"And {len(questions) - _MOST_QUESTIONS} more."] if questions[_MOST_QUESTIONS:] else []
    return "\n".join([f"{len(questions)} things must be settled first:", *lines, *more])


def _plan(path: Origin, resolver: Resolver, structures_only: bool) -> FilePlan:
    notes: list[tuple[str, str]] = []
    with _readable(path):
        tables = _tables(path, resolver.options)
        if structures_only:
            tables = [replace(table, keeps_blank_rows=isinstance(path, Frame)) for table in tables]
            plans = [plan_structures(table, resolver, notes) for table in tables]
        else:
            plans = [plan_table(table, resolver, _title(path, table, len(tables)), notes) for table in tables]
    description = [
        replace(column, header=f"{plan.table.sheet.name}: {column.header}") if len(plans) > 1 else column
        for plan in plans
        for column in plan.description
    ]
    return FilePlan(path, description, resolver.properties, resolver.units_read, resolver.options.used, plans, notes)


def _tables(path: Origin, options: Options) -> list[Table]:
    sheets = [sheet for sheet in read_sheets(path, options.encoding) if any(any(cells) for _, cells in sheet.records())]
    if not sheets:
        raise UnipolyError(f"{path.name} is empty. Give a table with a column of repeat-unit SMILES.")
    places = [f"{path.name}, sheet '{sheet.name}'" if len(sheets) > 1 else path.name for sheet in sheets]
    tables = [find_table(sheet, place, options) for sheet, place in zip(sheets, places, strict=True)]
    if not any(tables):
        raise UnipolyError(
            f"{path.name} has no column of repeat-unit SMILES such as *CC(*)C. Add one, or name it with "
            "--column HEADER=smiles, or a column of monomers with --column HEADER=monomer1."
        )
    for place, table in zip(places, tables, strict=True):
        if table is None:
            logger.warning("%s has no column of structures and is not read.", place)
    return [table for table in tables if table is not None]


def _title(path: Origin, table: Table, tables: int) -> str:
    """What a generic header stands for: the file's name, or the sheet's where several have names of their own."""
    if isinstance(path, Frame):
        return path.title or ""
    sheet = table.sheet.name
    if tables > 1 and sheet and not re.fullmatch(r"(sheet|tabelle|feuil|hoja) ?\d+", sheet, re.IGNORECASE):
        return sheet
    stem = Path(re.sub(r"\.gz$", "", path.name, flags=re.IGNORECASE)).stem
    return re.sub(r"( - copy| copy)?( \(\d+\))?$", "", stem, flags=re.IGNORECASE)


@contextmanager
def _readable(path: Origin) -> Iterator[None]:
    """Turn a failure to read the file into a message."""
    try:
        yield
    except UnicodeError as error:
        raise UnipolyError(f"{path.name} mixes text encodings, or is not text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error, RecursionError) as error:
        raise UnipolyError(f"{path.name} cannot be read ({error}). Check that it is complete and readable.") from error
