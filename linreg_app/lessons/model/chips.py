"""The chips that choose a model's terms, and what each gesture on them does to the formula."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from linreg_app import link
from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.datasets.formula import TARGET_NUMBER, Factor, Factors, Formula
from linreg_app.datasets.shaping import named_columns, resolved, shaped, shaping_of, term_of
from linreg_app.datasets.terms import Feature
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.lessons.model import ORIGIN
from linreg_app.notation import shortened
from linreg_app.settings import Changes, Setting, Settings
from linreg_app.stage.extras import Extra, Gesture

MOST_LEVELS = 20


@dataclass(frozen=True)
class Chips(Extra):
    """A case study may have its own setting for the terms, which the chips are used `in_place_of`.

    It then has a chip for every column. Otherwise the spare ones are folded away.
    """

    name = "chips"

    source: Dataset
    formula: Formula
    through_origin: bool
    in_place_of: Setting[Any] | None = None

    @cached_property
    def columns(self) -> dict[int, Variable]:
        return named_columns(self.source, self.formula)

    def factor(self, column: int) -> Factor:
        """The column in the form in which it is used."""
        if column == TARGET_NUMBER:
            return Factor(column, self.formula.transform)
        return self._factors.get(column, Factor(column))

    @cached_property
    def _factors(self) -> dict[int, Factor]:
        return {factor.column: factor for factor in reversed(self.formula.factors)}

    def message(self) -> dict[str, Any]:
        formula = self.formula
        return {
            "columns": list(map(self._about, self.columns)),
            "added": [
                [self._label(term), link.TERMS.format((term,))]
                for term in formula.terms
                if term != (self.factor(term[0].column),)
            ],
            "transforms": [["", "it is"], *([key, each.label] for key, each in TRANSFORMS.items())],
            "origin": self.through_origin,
            "uncertainty": formula.uncertainty,
        }

    def _label(self, term: Factors) -> str:
        return term_of(term, {f.column: Feature(0, self.columns[f.column].name) for f in term}).name

    def _about(self, number: int) -> dict[str, Any]:
        """Without what is empty or false, since there may be a thousand columns."""
        column, factor, formula = self.columns[number], self.factor(number), self.formula
        is_filter = formula.only[:1] == (number,)
        is_offered = number <= len(self.source.features) or bool(self.in_place_of)
        label = self._label((factor,)) if factor.transform else ""
        if is_filter:
            label = f"{column.name}: {column.levels[formula.only[1] - 1]}"
        if number == TARGET_NUMBER and formula.uncertainty:
            label = f"{label or column.name} ± {self.columns[formula.uncertainty].name}"
        about = {
            "name": column.name,
            "unit": column.unit,
            "label": label,
            "transform": factor.transform,
            "on": is_filter or (factor,) in formula.terms,
            "spare": not (is_offered or is_filter or number in self._factors)
            or 0 < number == formula.uncertainty,
            "levels": [shortened(level, 20) for level in column.levels[:MOST_LEVELS]],
            "only": is_filter and formula.only[1],
            "partners": [
                term[0].column + term[1].column - number
                for term in formula.terms
                if len(term) == 2 and factor in term
            ],
        }
        return {"number": number} | {key: value for key, value in about.items() if value}

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        action, column, value = gesture["action"], gesture["column"], gesture["value"]
        if action == "origin":
            return {ORIGIN: not self.through_origin or None}
        if action == "reset":
            return self._written(Formula()) | {ORIGIN: None}
        if column not in self.columns:
            return {}
        formula = self._after(action, column, value)
        if not formula.terms:
            raise ValueError("A model needs one feature, so this one stays.")
        return self.changes_to(formula)

    def changes_to(self, formula: Formula) -> Changes:
        """Raises ValueError if it cannot be fitted. The usual terms are left out of the link."""
        formula = resolved(self.source, formula)
        if formula.terms == resolved(self.source, replace(formula, terms=())).terms:
            formula = replace(formula, terms=())
        if len(formula.omitted) > link.MOST_OMITTED or len(formula.names) > link.MOST_NAMES:
            raise ValueError(
                f"Up to {link.MOST_OMITTED} can be changed here. Edit the file instead."
            )
        if refusal := shaping_of(shaped(self.source, formula)).refusal:
            raise ValueError(refusal)
        return self._written(formula)

    def _written(self, formula: Formula) -> Changes:
        return link.write_formula(formula) | ({self.in_place_of: None} if self.in_place_of else {})

    def _after(self, action: str, column: int, value: Any) -> Formula:
        formula, factor = self.formula, self.factor(column)
        others = [term for term in formula.terms if column not in (f.column for f in term)]
        match action:
            case "switch" if formula.only[:1] == (column,):
                return replace(formula, only=())
            case "switch":
                is_on = (factor,) in formula.terms
                return self._with(others) if is_on else self._with(formula.terms, (factor,))
            case "alone":
                return self._with([], (factor,))
            case "remove":
                return self._with([t for t in formula.terms if link.TERMS.format((t,)) != value])
            case "transform" if value in ("", *TRANSFORMS):
                return self._transformed(factor, Factor(column, value))
            case "times" if value in self.columns:
                other = self.factor(value)
                product = tuple(sorted((factor, other)))
                if product in formula.terms:
                    return self._with([term for term in formula.terms if term != product])
                return self._with(formula.terms, (factor,), (other,), product)
            case "rows":
                only = (
                    () if formula.only == (column, value) else link.ONLY.parse(f"{column}_{value}")
                )
                return replace(self._with(others), only=only)
            case "uncertainty":
                return replace(self._with(others), uncertainty=column)
            case "name" | "unit":
                return self._renamed(column, **{action: " ".join(str(value).split())})
        return formula

    def _with(self, terms: Sequence[Factors], *added: Factors) -> Formula:
        """A column that joins the terms stops choosing rows or giving uncertainties."""
        formula, joining = self.formula, {factor.column for term in added for factor in term}
        return replace(
            formula,
            terms=tuple(sorted({*terms, *added}, key=lambda term: (len(term), term))),
            only=() if joining.intersection(formula.only[:1]) else formula.only,
            uncertainty=0 if formula.uncertainty in joining else formula.uncertainty,
        )

    def _transformed(self, old: Factor, new: Factor) -> Formula:
        if new.column == TARGET_NUMBER:
            return replace(self.formula, transform=new.transform)
        terms = [tuple(new if f == old else f for f in term) for term in self.formula.terms]
        return self._with(terms, (new,))

    def _renamed(self, number: int, name: str | None = None, unit: str | None = None) -> Formula:
        """An empty name brings back the data's own."""
        now, own = self.columns[number], named_columns(self.source, Formula())[number]
        name = now.name if name is None else name or own.name
        unit = now.unit if unit is None else unit
        names = [named for named in self.formula.names if named[0] != number]
        if (name, unit) != (own.name, own.unit):
            if max(len(name), len(unit)) > link.MOST_NAME_LENGTH:
                raise ValueError(f"A name or a unit may have {link.MOST_NAME_LENGTH} characters.")
            names.append((number, name, unit))
        return replace(self.formula, names=tuple(sorted(names)))
