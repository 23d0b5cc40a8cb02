"""The quantities from their definitions, in plain mpmath. This shares no code with the product."""

import re
from fractions import Fraction
from functools import cache

import mpmath
from mpmath import mpf

DIGITS = 150
NOISE = mpf(10) ** -80


class Undefined(Exception):
    pass


def exactly(number):
    ratio = Fraction(number)
    return mpf(ratio.numerator) / ratio.denominator


def moments(rows, centre=None):
    """The mean, and the second moment about `centre` or else about the mean."""
    counts = {}
    for row in map(tuple, rows):
        counts[row] = counts.get(row, 0) + 1
    shares = [(mpmath.matrix([exactly(x) for x in row]), mpf(n) / len(rows)) for row, n in counts.items()]
    mean = sum(row * share for row, share in shares)
    centre = mean if centre is None else centre
    return mean, sum((row - centre) * (row - centre).T * share for row, share in shares)


def eigenpairs(A):
    values, vectors = mpmath.eigsy(A)
    return [(values[j], vectors[:, j]) for j in reversed(range(A.rows))]


def is_simple(pairs, k):
    return all(abs(value - pairs[k][0]) > NOISE * pairs[0][0] for j, (value, _) in enumerate(pairs) if j != k)


def dot(u, v):
    return (u.T * v)[0]


class Oracle:
    """One deletion and one component. Use it within mpmath.workdps(DIGITS)."""

    def __init__(self, data, deleted, k):
        gone = set(deleted)
        mean, self.S = moments(data)
        self.after = moments([row for i, row in enumerate(data) if i not in gone])[1]
        lost_mean, self.A = moments([data[i] for i in deleted], mean)
        self.mean, self.eps, self.k = lost_mean - mean, mpf(len(gone)) / (len(data) - len(gone)), k
        pairs, self.new_pairs = eigenpairs(self.S), eigenpairs(self.after)
        if not is_simple(pairs, k):
            raise Undefined
        self.scale, (self.value, self.phi) = pairs[0][0], pairs[k]
        self.R = sum(v * v.T / (value - self.value) for j, (value, v) in enumerate(pairs) if j != k)
        self.N = -self.mean * self.mean.T
        self.M = (self.after - self.S - self.eps**2 * self.N) / self.eps
        self.psi, self.gamma = cache(self.psi), cache(self.gamma)

    def forcing(self, m):
        return self.M * self.psi(m - 1) + (self.N * self.psi(m - 2) if m > 1 else 0)

    def gamma(self, m):
        return dot(self.phi, self.forcing(m)) if m else self.value

    def psi(self, m):
        if m == 0:
            return self.phi
        return -self.R * (self.forcing(m) - sum(self.gamma(i) * self.psi(m - i) for i in range(1, m + 1)))

    def vector(self, m):
        vector = sum(self.eps**i * self.psi(i) for i in range(m + 1))
        return vector / mpmath.norm(vector)

    def series(self, m):
        return sum(self.eps**i * self.gamma(i) for i in range(m + 1))

    def q(self, m):
        return dot(self.vector(m), self.after * self.vector(m))

    def eta(self, m):
        return mpmath.norm(self.after * self.vector(m) - self.q(m) * self.vector(m))

    def sin(self, m):
        if not is_simple(self.new_pairs, self.k):
            raise Undefined
        exact = self.new_pairs[self.k][1]
        return mpmath.norm(self.vector(m) - exact * dot(exact, self.vector(m)))

    def word(self, word):
        """A product such as ⟨ARa⟩, where a at either end stands for the deleted rows' mean."""
        if word == "a":
            return dot(self.phi, self.mean)
        matrices = {"A": self.A, "R": self.R, "Q": mpmath.eye(self.S.rows) - self.phi * self.phi.T}
        left, right = (self.mean if end == "a" else self.phi for end in (word[0], word[-1]))
        for letter in word.strip("a"):
            left = matrices[letter] * left
        return dot(left, right)

    def side(self, text):
        """Python itself reads the text, so that the product's parser is checked too."""
        names = {"series": self.series, "q": self.q, "gamma": self.gamma, "eta": self.eta, "sin": self.sin}
        names = {name: lambda m, f=function: Guarded(f(m)) for name, function in names.items()}
        names |= {"eps": Guarded(self.eps), "exact": Guarded(self.new_pairs[self.k][0])}
        names["number"] = lambda digits: Guarded(exactly(digits))
        calls = r"(?:lambda|q|gamma|eta|sin)\(\d+\)|\^-?\d+"
        code = re.sub(rf"{calls}|([\d.]+(?:e-?\d+)?)", lambda x: f"number('{x[1]}')" if x[1] else x[0], text)
        return eval(code.replace("lambda", "series").replace("^", "**"), names)

    def outcome(self, relation):
        """The sign of left − right as "<", ">" or "=", the last meaning equal to within rounding."""
        left, right = map(self.side, re.split("[<>=]+", relation))
        difference = left - right
        return "=" if difference.is_noise else "<>"[difference.value > 0]


class Guarded:
    """A number with the size of the terms that made it, so that noise is never a sign or a divisor."""

    def __init__(self, value, size=None):
        self.value, self.size = value, 1 + abs(value) if size is None else size

    @property
    def is_noise(self):
        return abs(self.value) <= NOISE * self.size

    def __add__(self, other):
        return Guarded(self.value + other.value, self.size + other.size)

    def __neg__(self):
        return Guarded(-self.value, self.size)

    def __sub__(self, other):
        return self + -other

    def __abs__(self):
        return Guarded(abs(self.value), self.size)

    def __mul__(self, other):
        size = self.size * abs(other.value) + other.size * abs(self.value) + NOISE * self.size * other.size
        return Guarded(self.value * other.value, size)

    def __truediv__(self, other):
        return self * other**-1

    def __pow__(self, exponent):
        if exponent >= 0:
            return self * self ** (exponent - 1) if exponent else Guarded(mpf(1))
        if self.is_noise:
            raise Undefined
        return Guarded(1 / self.value, self.size / self.value**2) ** -exponent


def allows(relation, outcome):
    return outcome in re.search("[<>=]+", relation)[0]


def kind_of(k, p):
    return {0: "first", p - 1: "last"}.get(k, "interior")


def assert_is_counterexample(relation, verdict):
    example = verdict.counterexample
    data, deleted, k = example.data, example.deleted, example.component
    assert all(type(entry) is int for row in example.rows for entry in row)
    assert len(data[0]) >= 2
    assert len(data) - len(deleted) >= 2
    assert len(set(deleted)) == len(deleted) == (verdict.size or len(deleted)) > 0
    assert verdict.component in ("any", kind_of(k, len(data[0])))
    with mpmath.workdps(DIGITS):
        oracle = Oracle(data, deleted, k)
        assert not allows(relation, oracle.outcome(relation)), verdict
        for text, reported in zip(re.split("[<>=]+", relation), (example.left, example.right), strict=True):
            side = oracle.side(text)
            assert abs(side.value - reported) <= mpf(10) ** -25 * side.size, verdict
