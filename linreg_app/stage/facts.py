"""A stage's facts, of which the dear ones are worked out only when a goal asks for them."""

from collections.abc import Callable, Iterator, Mapping

type Fact = float | str


class Facts(Mapping[str, Fact]):
    """The `earlier` facts and some `more`. A function stands for the fact that it returns."""

    def __init__(self, earlier: Mapping[str, Fact], **more: Fact | Callable[[], Fact]) -> None:
        self._earlier, self._more = earlier, more

    def __getitem__(self, name: str) -> Fact:
        fact = self._more[name] if name in self._more else self._earlier[name]
        return fact() if callable(fact) else fact

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._earlier, *self._more]))

    def __len__(self) -> int:
        return sum(1 for _ in self)
