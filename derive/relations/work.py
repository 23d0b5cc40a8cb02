"""A bound on symbolic work. It counts operations, not seconds, so that every machine gives one verdict."""


class Exhausted(Exception):
    """The work allowed for this attempt is spent."""


class Work:
    """An allowance, which may be drawn from a larger one. A unit is about one product of two terms."""

    def __init__(self, limit: int, source: "Work | None" = None) -> None:
        self.left, self.source = limit, source

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise Exhausted
        if self.source:
            self.source.spend(amount)
        self.left -= amount
