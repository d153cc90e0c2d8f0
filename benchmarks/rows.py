"""A measured figure, and the bound that it is held to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A figure that should be at `least` or at `most` something, or else is for reference."""

    what: str
    measured: float
    unit: str
    least: float | None = None
    most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return self.measured >= self.least
        return None if self.most is None else self.measured <= self.most

    def __str__(self) -> str:
        bound = f"at most {self.most}" if self.least is None else f"at least {self.least:.3g}"
        verdict = "" if self.met is None else f"{bound}: {'met' if self.met else 'MISSED'}"
        figure = f"{self.measured:>8.4g} {self.unit:<20}"
        return f"{self.what:<52}{figure}{verdict:<24}{self.detail}".rstrip()
