"""Settling each property's stored unit, and the unit in which a file gives it, before anything is written."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from unipoly_store.reading.cells.logarithms import is_bare_logarithm, log_name, split_logarithm
from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.cells.units import Conversion, conversion, is_unit
from unipoly_store.reading.headers.parsing import computed_word, linear_name, logarithm_name, parse_header
from unipoly_store.reading.options import Options, typed_option
from unipoly_store.reading.values.inference import infer_unit, looks_like_celsius, two_groups
from unipoly_store.reading.values.measure import Measure
from unipoly_store.reading.values.series import Series
from unipoly_store.schemas.properties import BUILTIN, RESERVED_NAMES, Property

logger = logging.getLogger(__name__)

_UNIT_BY_ROW = "If the rows differ in unit, write it in each cell or in a unit column."


@dataclass
class Resolver:
    """Collects a file's ``properties``, and in ``units_read`` how the unit of each was found."""

    known: Mapping[str, Property]
    options: Options
    properties: dict[str, Property] = field(default_factory=dict)
    units_read: dict[str, str] = field(default_factory=dict)

    def is_known(self, name: str) -> bool:
        """Whether the property is built in or stored."""
        return name in BUILTIN or name in self.known

    def resolve(self, series: Series) -> tuple[dict[str, Measure], str]:
        """A measure for each entry of the unit column, and the words for how the unit was found."""
        self._settle_origin(series)
        kept_log = self._settle_logarithm(series)
        held = self._held(series.name)
        key = self.options.unit_key(series.label, series.name)
        if held is not None and held.unit is None:
            held = self._give_unit(held, series, key)
        given = None if key is None else self._given_unit(series, key)
        if key is None:
            _refuse_two_units(series)
            _refuse_celsius_as_kelvin(series)
        unit, origin = self._default_unit(series, held, given)
        prop = held or _new_property(series, self._first_unit(series, unit), kept_log)
        if self.options.is_log(prop.name) and not prop.log:
            if prop.name in BUILTIN:
                raise series.refuse("is a built-in property that is not logarithmic. Leave it out of --log.")
            prop = replace(prop, log=True)
        overrides = given is not None and len(series.entries()) == 1
        measures = {
            entry: Measure(
                prop,
                unit if overrides or is_missing(entry) else entry,
                series.style,
                series.header.log,
                series.header.conditions,
                kept_log,
            )
            for entry in series.tallies
        }
        in_rows = [] if overrides else sorted({standard_spelling(entry) for entry in series.row_units()})
        description = _describe(unit if series.unlabelled() or overrides else None, origin, in_rows)
        if series.header.log and not kept_log:
            description = f"{log_name(series.header.log)} of {description}"
        if series.has_numbers:
            self._check(series, Measure(prop, unit, series.style, series.header.log, kept_log=kept_log), overrides)
            self.properties[prop.name] = prop
            earlier = self.units_read.get(prop.name, description)
            self.units_read[prop.name] = earlier if description in earlier else f"{earlier}; {description}"
        return measures, description

    def _held(self, name: str) -> Property | None:
        return BUILTIN.get(name) or self.properties.get(name) or self.known.get(name)

    def _settle_origin(self, series: Series) -> None:
        """Under a header such as "calculated value", a long table's Tg is calculated_tg."""
        word = computed_word(series.column.name)
        if word and not computed_word(series.name) and self.options.column(series.label) is None:
            series.header = replace(series.header, name=f"{word}_{series.name}")

    def _settle_logarithm(self, series: Series) -> float:
        """Name a series of logarithms, and give their decades if they are stored as they are, or else 0.

        They become linear values of the plain property where a unit, --log or that property shows them to be a
        quantity's. Otherwise, as for logP, the logarithm is the property. So it is if the store holds it by that name.
        """
        header = series.header
        log = header.log or parse_header(header.name).log or series.column.log
        if not log:
            return 0.0
        linear = linear_name(header.name)
        plain = self._held(linear)
        has_unit = any(map(_is_dimensioned, (header.unit or "", *series.row_units())))
        is_declared = self.options.unit_key(series.label, linear) is not None or self.options.is_log(linear)
        is_quantity = has_unit or is_declared or (plain is not None and bool(plain.unit or plain.log))
        if linear != header.name and (header.name in self.known or linear in RESERVED_NAMES):
            name, kept_log = header.name, log
        elif is_quantity:
            name, kept_log = linear, 0.0
        elif linear != header.name or self.options.column(series.label) is not None:
            name, kept_log = header.name, log
        else:
            name, kept_log = logarithm_name(linear, log), log
        series.header = replace(header, name=name, log=log)
        return kept_log

    def _give_unit(self, held: Property, series: Series, key: str | None) -> Property:
        """A property held without a unit takes one only from --unit, which then says what the held values are in."""
        if key is not None:
            self.options.filling.add(key)
            return replace(held, unit=standard_spelling(self.options.units[key]))
        stated = self._first_unit(series, series.header.unit)
        if stated and series.has_numbers:
            raise series.refuse(
                f"is in {stated}, but the earlier values of {held.name} have no unit. Say which unit those are in, "
                f"as in --unit {typed_option(held.name, stated)}, or keep it apart with --column "
                f"{typed_option(series.label, 'NAME')}."
            )
        return replace(held, unit=stated)

    def _given_unit(self, series: Series, key: str) -> str | None:
        """The unit from --unit, unless the series states one of its own that stands."""
        given = standard_spelling(self.options.units[key])
        entries = series.entries()
        stated = (next(iter(entries)) if len(entries) == 1 else None) or series.header.unit
        converter = None if stated is None else conversion(stated, given)
        if converter is None:
            if "" in entries or len(entries) == 1:
                self.options.filling.add(key)
            return given
        if converter == Conversion():
            return None
        self.options.contradicted.add(key)
        if key not in self.options.overriding:
            return None
        logger.warning("%s: %s says %s, but is read in %s as --unit asks.", series.place, series.label, stated, given)
        return given

    def _default_unit(self, series: Series, held: Property | None, given: str | None) -> tuple[str | None, str]:
        """The unit of cells that state none, and where it came from."""
        if given is not None:
            return given, "from --unit"
        if series.header.unit is not None:
            return series.header.unit, "from the header"
        stored = held.unit if held else self._first_unit(series, None)
        if not stored or not series.unlabelled():
            return None, ""
        inferred = None
        if series.name in BUILTIN and not series.header.log:
            if groups := two_groups(BUILTIN[series.name], _bare_values(series), series.has_pid):
                raise series.refuse(f"has no unit, and {groups}. {_UNIT_BY_ROW} {_ask(series.name, stored)}")
            inferred = infer_unit(BUILTIN[series.name], _bare_values(series), series.has_pid)
        if inferred is None:
            some = "has values with no unit" if series.row_units() else "has no unit"
            raise series.refuse(f"{some}, and {series.name} is kept in {stored}. {_ask(series.name, stored)}")
        return inferred[0], f"inferred from {inferred[1]}"

    @staticmethod
    def _first_unit(series: Series, default: str | None) -> str | None:
        """The unit in which a new property is kept: its column's, or else the one that most rows have."""
        if default is not None:
            return default
        units = series.row_units()
        bare = sum(tally.bare for tally in series.unlabelled())
        commonest = units.most_common(1)
        # A stray "3 h" among bare numbers is a bad cell, and gives the column no unit.
        return standard_spelling(commonest[0][0]) if commonest and 10 * units.total() >= bare else None

    @staticmethod
    def _check(series: Series, measure: Measure, overrides: bool) -> None:
        """Refuse a series whose own unit does not convert. One row's odd unit costs only that cell."""
        if overrides or (series.unlabelled() and measure.unit is not None):
            units = [measure.unit or ""]
        else:
            units = [] if series.unlabelled() or series.name in BUILTIN else list(series.row_units())
        if units and not any(measure.converter(unit) for unit in units):
            stored = measure.prop.unit or "no unit"
            cause = "which does not convert to" if is_unit(units[0]) else "which is not known to convert to"
            raise series.refuse(
                f"is in {shorten(units[0])}, {cause} {stored}, in which {series.name} is kept. Correct it with "
                f"--unit {series.name}=UNIT, or keep it apart with --column {typed_option(series.label, 'NAME')}."
            )


def _is_dimensioned(unit: str) -> bool:
    return is_unit(unit) and not is_bare_logarithm(unit) and standard_spelling(split_logarithm(unit)[1]) != ""


def _new_property(series: Series, unit: str | None, kept_log: float) -> Property:
    """A property that a file gives as logarithms, by its header or its unit, is logarithmic and has a linear unit."""
    if kept_log:
        return Property(series.name, unit)
    log, linear = split_logarithm(unit or "")
    if log and not is_unit(linear):
        return Property(series.name, unit)  # As for "Partition coefficient (log Kow)".
    in_rows = any(split_logarithm(entry)[0] for entry in series.row_units())
    return Property(series.name, standard_spelling(linear) if log else unit, bool(log or series.header.log or in_rows))


def _refuse_celsius_as_kelvin(series: Series) -> None:
    if series.name in BUILTIN and series.header.unit == "K" and looks_like_celsius(_bare_values(series)):
        raise series.refuse(
            f"says K, but many of its values are below 100, as if in °C. {_UNIT_BY_ROW} {_ask(series.name, 'K')}"
        )


def _refuse_two_units(series: Series) -> None:
    stated = series.header.unit
    for entry in sorted(series.entries()):
        if stated and entry and conversion(entry, stated) not in (None, Conversion()):
            raise series.refuse(f"says {stated}, but its unit column says {entry}. {_ask(series.name, stated)}")


def _bare_values(series: Series) -> list[float]:
    factor = 1000 if series.style.comma == (True,) else 1
    tallies = series.unlabelled()
    doubtful = [value * factor for tally in tallies for value in tally.doubtful]
    return [value for tally in tallies for value in tally.values] + doubtful


def _ask(name: str, stored: str) -> str:
    if stored == "K":
        return f"Say which it is in with --unit {name}=C or --unit {name}=K."
    typeable = {"g/cm³": "g/cm3", "Ω·cm": "ohm*cm"}.get(stored, stored)
    return f"Say which unit it is in, as in --unit {typed_option(name, typeable)}."


def _describe(default: str | None, origin: str, in_rows: list[str]) -> str:
    parts = [] if default is None else [f"{default or 'a pure number'} ({origin})"]
    if in_rows:
        parts.append(f"{', '.join(in_rows)} (from the rows)")
    return "; ".join(parts) or "not stated"
