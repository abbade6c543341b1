"""One citrus fruit: its shape, and what lies on and in it. Lengths are shares of its radius."""

from dataclasses import dataclass, field

import numpy as np

Colour = tuple[float, float, float]

_ONLY_STUNG = 0.3  # of early fruit: the eggs have not hatched, so an X-ray shows nothing
_HEALED = 0.35  # of early fruit: the hole has closed, so a photo shows nothing
_SOUND_OUTSIDE = 0.3  # of late fruit


@dataclass(frozen=True)
class Spot:
    longitude: float  # radians around the upright axis
    height: float
    radius: float
    strength: float  # on the skin, how well it covers; inside, the density that it adds
    colour: Colour = (0, 0, 0)
    reach: float = 1.0  # from the axis, as a share of the way to the skin
    stretch: float = 1.0  # its height over its width
    is_damage: bool = False
    facing: float | None = None  # a narrow tunnel shows only along this longitude


@dataclass(frozen=True)
class Body:
    radius: float  # as a share of half the frame
    flatness: float
    colour: Colour
    density: float
    segments: int
    start: float  # radians by which it is turned in the first view
    skin: list[Spot] = field(default_factory=list)
    flesh: list[Spot] = field(default_factory=list)


def grow(label: str, random: np.random.Generator) -> Body:
    uniform = random.uniform
    ripeness = uniform()
    body = Body(
        radius=uniform(0.68, 0.88),
        flatness=uniform(0.84, 0.98),
        colour=(0.86 + 0.1 * ripeness, 0.66 - 0.2 * ripeness + uniform(-0.03, 0.03), uniform(0.06, 0.14)),
        density=uniform(0.9, 1.1),
        segments=int(random.integers(9, 13)),
        start=uniform(0, 2 * np.pi),
    )
    _add_harmless_marks(body, random)
    longitude, height, chance = uniform(0, 2 * np.pi), uniform(-0.45, 0.45), uniform()
    if label == "early":
        if chance < 1 - _HEALED:
            _sting(body, longitude, height, random)
        if chance >= _ONLY_STUNG:
            _tunnel(body, longitude, height, random)
    elif label == "late":
        if chance >= _SOUND_OUTSIDE:
            brown = (uniform(0.4, 0.5), uniform(0.22, 0.28), 0.08)
            body.skin.append(Spot(longitude, height, uniform(0.3, 0.42), 0.85, brown, is_damage=True))
            _sting(body, longitude, height, random)
        for _ in range(random.integers(5, 9)):
            place = longitude + random.normal(0, 0.6), np.clip(height + random.normal(0, 0.22), -0.6, 0.6)
            size, loss, reach = uniform(0.13, 0.22), uniform(-0.22, -0.14), uniform(0.3, 0.65)
            body.flesh.append(Spot(*place, size, loss, reach=reach, is_damage=True))
    return body


def _add_harmless_marks(body: Body, random: np.random.Generator) -> None:
    uniform = random.uniform
    kinds: list[tuple[int, tuple[float, float], Colour]] = [
        (2, (0.25, 0.5), (0.55, 0.62, 0.12)),  # patches that are still green
        (3, (0.05, 0.12), (0.85, 0.76, 0.52)),  # wind scars
        (10, (0.012, 0.025), (0.4, 0.24, 0.1)),  # specks
    ]
    for most, sizes, colour in kinds:
        for _ in range(random.integers(most + 1)):
            place = uniform(0, 2 * np.pi), uniform(-0.8, 0.8)
            body.skin.append(
                Spot(*place, uniform(*sizes), uniform(0.3, 0.7), colour, stretch=uniform(0.5, 1.5))
            )
    body.skin.extend(
        Spot(side, 0.985, 0.14, 0.9, (0.3, 0.4, 0.12), stretch=0.4) for side in np.arange(3) * 2.1
    )
    for _ in range(random.integers(7)):  # seeds
        place = uniform(0, 2 * np.pi), uniform(-0.25, 0.25)
        size, gain, reach = uniform(0.05, 0.07), uniform(0.05, 0.1), uniform(0.15, 0.35)
        body.flesh.append(Spot(*place, size, gain, reach=reach, stretch=1.7))
    body.flesh.append(Spot(0, 0, uniform(0.06, 0.12), uniform(-0.12, -0.04), reach=0, stretch=6))  # the core


def _sting(body: Body, longitude: float, height: float, random: np.random.Generator) -> None:
    radius = random.uniform(0.05, 0.075)
    body.skin.append(Spot(longitude, height, 2.3 * radius, 0.6, (0.62, 0.42, 0.1), is_damage=True))
    body.skin.append(Spot(longitude, height, radius, 0.95, (0.1, 0.05, 0.03), is_damage=True))


def _tunnel(body: Body, longitude: float, height: float, random: np.random.Generator) -> None:
    facing = longitude + np.pi / 2 + random.uniform(-0.4, 0.4)
    reach, loss = random.uniform(0.6, 0.72), random.uniform(-0.17, -0.11)
    for _ in range(random.integers(3, 6)):
        size = random.uniform(0.05, 0.07)
        body.flesh.append(Spot(longitude, height, size, loss, reach=reach, is_damage=True, facing=facing))
        reach, height = reach - random.uniform(0.04, 0.08), height + random.uniform(-0.07, 0.07)
