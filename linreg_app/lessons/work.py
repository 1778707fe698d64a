"""All that a student has set, each setting kept with what it belongs to."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from linreg_app import link
from linreg_app.lessons import all_lessons
from linreg_app.lessons.data import DataUse
from linreg_app.lessons.sources import shaped_by
from linreg_app.settings import Changes, Scope, Settings


@dataclass(frozen=True)
class Work:
    """Leaving a page, a dataset or a draw puts its settings away, and never erases them."""

    page: str
    kept: Mapping[tuple[Hashable, ...], Settings] = field(default_factory=dict)

    @cached_property
    def settings(self) -> Settings:
        """Those that apply to the open page."""
        parts = (self._part(scope).values for scope in Scope)
        return Settings({setting: value for part in parts for setting, value in part.items()})

    def changed(self, changes: Changes) -> Work:
        """Widest scope first, so that each setting goes to the dataset that is open afterwards."""
        work = self
        for scope in Scope:
            own = {setting: value for setting, value in changes.items() if setting.scope is scope}
            if own:
                work = work._with(scope, work._part(scope).changed(own))
        return work

    def at_link(self, page: str, linked: Settings) -> Work:
        """The page opens as its link says. What the link does not speak for stays."""
        work = replace(self, page=page)
        for scope in link.linked_scopes(linked):
            work = work._with(scope, linked.only(scope))
        return work

    def on_page(self, page: str) -> Work:
        """A dataset that the student has changed follows them, as one that they picked does."""
        shapers = (*shaped_by(self._source), link.HOLDOUT, link.SPLIT, *link.FORMULA, link.NAMES)
        follows = not self._use.fixed and any(each in self.settings.values for each in shapers)
        return replace(self.changed({link.DATA: self._source} if follows else {}), page=page)

    def without(self, source: str) -> Work:
        """For a source that now holds other data."""
        of_data = (Scope.DATASET, Scope.TABLE, Scope.ROWS)
        kept = {
            o: each for o, each in self.kept.items() if not (o[0] in of_data and o[1] == source)
        }
        return replace(self, kept=kept)

    @property
    def _use(self) -> DataUse:
        return lesson.data if (lesson := all_lessons().get(self.page)) else DataUse()

    @property
    def _source(self) -> str:
        return self._use.source(self._part(Scope.STUDENT))

    def _owner(self, scope: Scope) -> tuple[Hashable, ...]:
        match scope:
            case Scope.STUDENT:
                return (scope,)
            case Scope.PAGE:
                return scope, self.page
            case Scope.DATASET:
                return scope, self._source
            case Scope.TABLE:
                shape = map(self._part(Scope.DATASET).values.get, shaped_by(self._source))
                return scope, self._source, *shape
            case Scope.ROWS:
                chosen = {**self._part(Scope.DATASET).values, **self._part(Scope.TABLE).values}
                return scope, *self._owner(Scope.TABLE)[1:], *map(chosen.get, link.FORMULA)

    def _part(self, scope: Scope) -> Settings:
        return self.kept.get(self._owner(scope), Settings())

    def _with(self, scope: Scope, part: Settings) -> Work:
        kept = {**self.kept, self._owner(scope): part}
        return replace(self, kept={owner: each for owner, each in kept.items() if each.values})
