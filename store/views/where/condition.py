"""A user's condition as plain SQL, with each value in the unit and spelling of what it is compared with."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.quantities import read_quantity
from unipoly_store.reading.cells.text import shorten
from unipoly_store.schemas.differences import ZERO_CELSIUS, is_difference
from unipoly_store.schemas.properties import Property
from unipoly_store.views.connection import user_sql
from unipoly_store.views.definitions import identifier, literal
from unipoly_store.views.where.comparisons import Comparison, Term, comparisons, number_in
from unipoly_store.views.where.tokens import Token, tokenise
from unipoly_store.views.where.vocabulary import CONDITION, OWN, Meaning, Vocabulary

AS_NUMBER = " as a number"
_NOT_FOUND = re.compile(r'Referenced column "(.*)" (?:was )?not found')

Edits = dict[Token, str]


class Where:
    """A condition. ``words`` are the names that it may use: quoted text and units are not among them."""

    def __init__(self, text: str) -> None:
        self.text = text
        tokens = tokenise(text)
        self.words = {token.name for token in tokens if token.name}
        self.has_subquery = any(token.key in ("select", "from") for token in tokens)
        try:
            self._comparisons = comparisons(tokens)
        except RecursionError:
            raise UnipolyError("--where failed. Its brackets are nested too deeply.") from None

    @contextmanager
    def sql(self, vocabulary: Vocabulary) -> Iterator[str]:
        """The SQL, to be run inside this block, which explains its mistakes."""
        edits = {token: identifier(f"{token.name}{AS_NUMBER}") for token in self._numeric_texts(vocabulary)}
        for comparison in self._comparisons:
            _refuse_two_scales(comparison.terms or [], vocabulary)
            edits |= _with_units(comparison, vocabulary) | _with_spellings(comparison.terms or [], vocabulary)
        parts, done = [], 0
        for token in sorted(edits, key=lambda token: token.start):
            parts += [self.text[done : token.start], f" {edits[token]} "]
            done = token.end
        with user_sql("--where"):
            try:
                yield "".join([*parts, self.text[done:]])
            except duckdb.BinderException as error:
                missing = _NOT_FOUND.search(str(error))
                if missing and missing[1].lower() not in vocabulary.names:
                    raise vocabulary.unknown(missing[1]) from error
                raise

    def texts_as_numbers(self, vocabulary: Vocabulary) -> set[str]:
        """The user's text columns that it compares with a number. The SQL reads them from NAME + ``AS_NUMBER``."""
        return {str(token.name) for token in self._numeric_texts(vocabulary)}

    def _numeric_texts(self, vocabulary: Vocabulary) -> Iterator[Token]:
        for terms in (comparison.terms or [] for comparison in self._comparisons):
            if any(term.token.kind in ("number", "quantity") for term in terms):
                yield from (token for token, _ in _texts(terms, vocabulary, OWN))

    def bare_kelvins(self, vocabulary: Vocabulary) -> list[tuple[str, float, bool]]:
        """Each number without a unit that is compared with a name in K, and whether that is in K in every row."""
        found = []
        for terms in (comparison.terms or [] for comparison in self._comparisons):
            named = [(term, vocabulary.names[name]) for term in terms if (name := term.token.name) in vocabulary.names]
            numbers = [number for term in terms if (number := number_in(term.token)) is not None]
            if not named or not numbers or any(term.token.kind == "quantity" for term in terms):
                continue
            in_kelvin = [
                all(_unit(term, meaning, entry) == "K" for term, meaning in named)
                and not math.isclose(_weight(named, entry), 0, abs_tol=1e-9)
                for entry in _properties(named)
            ]
            is_shift = len({term.factor > 0 for term, _ in named}) > 1  # As in tg > tm - 50.
            if any(in_kelvin) and not is_shift:
                found.append((named[0][0].token.text, max(numbers), all(in_kelvin)))
        return list(dict.fromkeys(found))


Named = Sequence[tuple[Term, Meaning]]


def _refuse_two_scales(terms: Sequence[Term], vocabulary: Vocabulary) -> None:
    """``tm > tc`` would be off by 273 where ``tc`` is stored in °C, unless the user has allowed for that."""
    named = ((term, vocabulary.names[name]) for term in terms if (name := term.token.name) in vocabulary.names)
    by_unit = {_unit(term, each, None): term.token.text for term, each in named if not is_difference(each.subject)}
    is_shifted = any(abs(abs(number_in(term.token) or 0) - ZERO_CELSIUS) < 1 for term in terms)
    if {"K", "°C"} <= by_unit.keys() and not is_shifted:
        raise UnipolyError(
            f"--where failed. {by_unit['K']} and {by_unit['°C']} have different units, K and °C. "
            f"Write celsius({by_unit['K']})."
        )


def _with_units(comparison: Comparison, vocabulary: Vocabulary) -> Edits:
    quantities = [token for token in comparison.tokens if token.kind == "quantity"]
    if not quantities:
        return {}
    terms = comparison.terms or []
    for name in (term.token.name for term in terms):
        if name is not None and name not in vocabulary.names:
            raise vocabulary.unknown(name)
    named = [(term, vocabulary.names[term.token.name]) for term in terms if term.token.name is not None]
    values = [term for term in terms if term.token.kind == "quantity"]
    if not named or len(values) < len(quantities):
        raise _unclear(quantities[0])
    cases, failures = {}, []
    for entry in _properties(named):
        try:
            cases[entry.name if entry else None] = _converted(values, named, entry)
        except UnipolyError as error:
            failures.append(error)
    if not cases:
        raise UnipolyError(f"--where failed. {failures[0]}")
    return {
        term.token: _by_property({name: numbers[place] for name, numbers in cases.items()})
        for place, term in enumerate(values)
    }


def _by_property(numbers: dict[str | None, float]) -> str:
    """A row of a property that the unit does not fit gets NULL, and so is not kept."""
    doubles = {name: f"'{number!r}'::DOUBLE" for name, number in numbers.items()}
    cases = " ".join(f"WHEN {literal(name)} THEN {double}" for name, double in doubles.items() if name)
    return doubles.get(None) or f"CASE property {cases} END"


def _properties(named: Named) -> Sequence[Property | None]:
    return next((meaning.by_property for _, meaning in named if meaning.by_property), [None])


def _unit(term: Term, meaning: Meaning, entry: Property | None) -> str | None:
    unit = entry.unit if entry and meaning.by_property else meaning.unit
    return "°C" if unit == "K" and "celsius" in term.calls else unit


def _weight(named: Named, entry: Property | None) -> float:
    """How many temperatures the names add up to: 1 for ``tg``, and 0 for a difference such as ``tm - tg``."""
    return sum(
        term.factor
        for term, meaning in named
        if not is_difference(meaning.subject) and not (entry and meaning.by_property and is_difference(entry.name))
    )


def _converted(values: Sequence[Term], named: Named, entry: Property | None) -> list[float]:
    """The quantities in the names' unit. The one that balances the names is a point on the scale, the others steps."""
    term, meaning = named[0]
    unit, label = _unit(term, meaning, entry), entry.name if entry and meaning.by_property else term.token.text
    if any(_unit(*other, entry) != unit for other in named):
        raise UnipolyError(f"{shorten(values[0].token.text)} is compared with names that have different units.")
    steps = [read_quantity(each.token.with_unit, label, unit, difference=True) for each in values]
    if not math.isclose(weight := _weight(named, entry), 0, abs_tol=1e-9):
        points = [read_quantity(each.token.with_unit, label, unit) for each in values]
        fitting = [at for at, each in enumerate(values) if math.isclose(each.factor, -weight)]
        fitting = [at for at in fitting if "abs" in values[at].calls] or fitting
        if points != steps:
            if len({round(points[at] - steps[at], 6) for at in fitting}) != 1:
                raise UnipolyError("It is unclear which value is a temperature and which a difference. Give all in K.")
            steps[fitting[0]] = points[fitting[0]]
    # Conditions are stored with ten digits.
    return [float(f"{number:.10g}") for number in steps] if meaning.group == CONDITION else steps


def _unclear(quantity: Token) -> UnipolyError:
    return UnipolyError(
        f"--where failed. It is unclear what {shorten(quantity.text)} is a value of. Compare it with a name, a sum or "
        "a difference, as in tm - tg > 50 C. Or give the number alone, in the stored unit."
    )


def _texts(terms: Sequence[Term], vocabulary: Vocabulary, group: str) -> list[tuple[Token, Meaning]]:
    meanings = ((term.token, vocabulary.names.get(term.token.name or "")) for term in terms)
    return [(token, meaning) for token, meaning in meanings if meaning and meaning.is_text and meaning.group == group]


def _with_spellings(terms: Sequence[Term], vocabulary: Vocabulary) -> Edits:
    """``solvent = 'toluene'`` is a comparison with the SMILES that is stored."""
    texts = _texts(terms, vocabulary, CONDITION)
    quoted = [term.token for term in terms if term.token.text.startswith("'")]
    if len(terms) != 2 or not quoted or not texts:
        return {}
    from unipoly_store.reading.conditions.typed import read_condition

    typed = quoted[0].text[1:-1].replace("''", "'")
    stored = read_condition(texts[0][1].subject, typed).text if typed.strip() else None
    return {quoted[0]: literal(stored)} if stored else {}
