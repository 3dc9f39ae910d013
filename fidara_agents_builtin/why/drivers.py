"""Tells a group that drove a change from one that only moved with the rest, or by chance.

As in Adtributor (Bhagwan et al., 2014), a driver must explain much of the change and be a surprise. Here the
surprise is counted in standard errors. Each period's days are dealt into slices, and how much a group differs from
slice to slice shows how far it moves by chance.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

SLICES = 8
FALSE_ALARMS = 0.02
"""The accepted chance of naming a driver where there is none, shared among all the groups that are tried."""
LEAST_POWER = 0.1
"""The least share of the change that a driver explains."""
LEAST_DEPARTURE = 0.02
"""With no noise to go by, any difference would be a surprise. A group's share must move by this much of itself."""

Series = Sequence[float]


@dataclass(frozen=True)
class Sliced:
    """A group's sums in each slice: the top and the bottom of its figure, each before and after."""

    top: tuple[Series, Series]
    bottom: tuple[Series, Series]

    def __sub__(self, other: "Sliced") -> "Sliced":
        def less(ours: tuple[Series, Series], theirs: tuple[Series, Series]) -> tuple[Series, Series]:
            before, after = (
                [a - b for a, b in zip(*pair, strict=True)] for pair in zip(ours, theirs, strict=True)
            )
            return before, after

        return Sliced(less(self.top, other.top), less(self.bottom, other.bottom))


@dataclass(frozen=True)
class Candidate:
    """`power` is the share of the change that the group explains by moving unlike the rest.

    `surprise` is in standard errors, and a driver has as many as are `needed`.
    """

    key: Hashable
    power: float
    surprise: float
    needed: float

    @property
    def is_driver(self) -> bool:
        return self.surprise >= self.needed

    @property
    def rank(self) -> tuple[bool, float]:
        """Drivers by their scores, and then the others by how nearly they are one."""
        return self.is_driver, self.score if self.is_driver else self.surprise

    @property
    def score(self) -> float:
        return self.surprise * sqrt(self.power)


@dataclass(frozen=True)
class _Quotient:
    """One sum over another. `scatter` is the variance of the top about that quotient, as the slices show it."""

    value: float
    size: float
    scatter: float


def best_candidate(
    groups: Mapping[Hashable, Sliced], change: float, *, is_ratio: bool, counts: bool, dimensions: int
) -> Candidate | None:
    """The group of one dimension that stands out most.

    `change` is the whole figure's. `counts` says that the sums are counts of records.
    """
    if len(groups) < 2 or not change:
        return None
    whole = _total(groups.values())
    if is_ratio:
        moves = [*_rate_moves(groups, whole), *_mix_moves(groups, whole)]
    else:
        shifts = _share_shifts({key: each.top for key, each in groups.items()}, whole.top, float(counts))
        moves = [(key, _excess(groups[key], whole), surprise) for key, (_, surprise) in shifts.items()]
    needed = NormalDist().inv_cdf(1 - FALSE_ALARMS / (2 * dimensions * len(moves) or 1))
    found = [Candidate(key, abs(effect / change), surprise, needed) for key, effect, surprise in moves]
    if len(groups) == 2 and not is_ratio:  # One's gain of share is the other's loss: take the one that moved.
        mover = max(groups, key=lambda key: _movement(groups[key]))
        found = [each for each in found if each.key == mover]
    strong = [each for each in found if each.power >= LEAST_POWER]
    return max(strong, key=lambda each: each.rank, default=None)


def _total(groups: Iterable[Sliced]) -> Sliced:
    rows = [(*each.top, *each.bottom) for each in groups]
    sums = [[sum(cells) for cells in zip(*series, strict=True)] for series in zip(*rows, strict=True)]
    return Sliced((sums[0], sums[1]), (sums[2], sums[3]))


def _movement(group: Sliced) -> float:
    before, after = map(sum, group.top)
    return abs(after - before) / (abs(after) + abs(before) or 1)


def _excess(group: Sliced, whole: Sliced) -> float:
    """How much more an amount changed than it would have at the pace of the rest, but no more than it did change."""
    (before, after), (rest_before, rest_after) = map(sum, group.top), map(sum, (whole - group).top)
    excess = after - before * (rest_after / rest_before if rest_before else 1)
    return min(abs(excess), abs(after - before))


def _quotient(top: Series, bottom: Series) -> _Quotient:
    size, used = sum(bottom), sum(1 for each in bottom if each)
    value = sum(top) / size if size else 0
    squares = sum((a - value * b) ** 2 for a, b in zip(top, bottom, strict=True))
    return _Quotient(value, abs(size), squares * used / (used - 1) if used > 1 else 0)


def _surprise(move: float, own: float, usual: float, level: float) -> float:
    """A few slices can agree by luck, so a group is taken to be at least as noisy as is usual for its size."""
    error = max(sqrt(max(own, usual)), abs(level) * LEAST_DEPARTURE / 4)
    return abs(move) / error if error else 0


def _share_shifts(
    groups: Mapping[Hashable, tuple[Series, Series]], whole: tuple[Series, Series], least_noise: float = 0
) -> dict[Hashable, tuple[float, float]]:
    """How far each group's share of the whole moved, and the surprise of that."""
    sizes = [abs(sum(side)) for side in whole]
    if not all(sizes):
        return {}
    shares = {
        key: [_quotient(*pair) for pair in zip(sides, whole, strict=True)] for key, sides in groups.items()
    }
    spread = {key: _spread(*pair) for key, pair in shares.items()}
    scatter = sum(side.scatter for pair in shares.values() for side in pair)
    noise = max(scatter / (sum(spread.values()) * sum(sizes) or 1), least_noise)
    shifts = {}
    for key, (before, after) in shares.items():
        own = sum(side.scatter / side.size**2 for side in (before, after))
        usual = noise * spread[key] * sum(1 / size for size in sizes)
        shift = after.value - before.value
        shifts[key] = shift, _surprise(shift, own, usual, spread[key])
    return shifts


def _spread(before: _Quotient, after: _Quotient) -> float:
    """A share varies as p(1 - p) does."""
    share = (abs(before.value) * before.size + abs(after.value) * after.size) / (before.size + after.size)
    return abs(share * (1 - share))


def _rates(group: Sliced) -> list[_Quotient]:
    return [_quotient(*pair) for pair in zip(group.top, group.bottom, strict=True)]


def _rate_moves(groups: Mapping[Hashable, Sliced], whole: Sliced) -> Iterable[tuple[Hashable, float, float]]:
    """Groups whose own ratio moved unlike that of the rest."""
    rates, overall = {key: _rates(each) for key, each in groups.items()}, _rates(whole)
    sides = [side for pair in rates.values() for side in pair]
    noise = sum(side.scatter for side in sides) / (sum(side.size for side in sides if side.scatter) or 1)
    for key, (before, after) in rates.items():
        rest = _rates(whole - groups[key])
        four = [before, after, *rest]
        if min(side.size for side in four) <= 1e-9 * overall[0].size or not overall[1].size:
            continue
        own_move, rest_move = after.value - before.value, rest[1].value - rest[0].value
        if len(groups) == 2 and abs(own_move) < abs(rest_move):
            continue
        own = sum(side.scatter / side.size**2 for side in four)
        usual = sum(noise / side.size for side in four)
        effect = min(abs(own_move - rest_move), abs(own_move)) * after.size / overall[1].size
        yield key, effect, _surprise(own_move - rest_move, own, usual, overall[0].value / 2)


def _mix_moves(groups: Mapping[Hashable, Sliced], whole: Sliced) -> Iterable[tuple[Hashable, float, float]]:
    """Groups with an unusual ratio, whose weight in the whole moved."""

    def level(group: Sliced) -> float:
        return _quotient([*group.top[0], *group.top[1]], [*group.bottom[0], *group.bottom[1]]).value

    shifts = _share_shifts({key: each.bottom for key, each in groups.items()}, whole.bottom)
    for key, (shift, surprise) in shifts.items():
        yield key, shift * (level(groups[key]) - level(whole - groups[key])), surprise
