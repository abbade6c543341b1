"""What each camera sees of a citrus: the image, where the fruit is, and where damage shows."""

import numpy as np
from numpy.typing import NDArray

from datasets.simulator.citrus_body import Body, Spot

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

_TURNED_AWAY = 0.3  # a mark whose skin faces the camera less than this is lost at the rim
_TUNNEL_HIDDEN, _TUNNEL_PLAIN = 0.6, 0.85  # cosines of the angle between the beam and the tunnel
_XRAY_FULL_SCALE = 4095


class _Frame:
    """Each pixel's place on a fruit of radius 1."""

    def __init__(self, body: Body, angle: float, shift: NDArray[np.float64], side: int) -> None:
        steps = np.linspace(-1, 1, side, dtype=np.float32)
        self.turn = body.start + float(np.radians(angle))
        self.across = (steps - float(shift[0])) / body.radius
        self.down = (steps - float(shift[1])) / (body.radius * body.flatness)
        self.pixel = 2 / (side * body.radius)
        outward = np.sqrt(self.across**2 + self.down[:, None] ** 2)
        self.depth = np.sqrt(np.maximum(1 - outward**2, 0))
        self.cover = np.clip((1 - outward) / self.pixel + 0.5, 0, 1)
        self.damage = np.zeros((side, side), bool)

    def place(self, spot: Spot) -> tuple[float, float]:
        """How far it lies to the right, and towards the camera."""
        ring = spot.reach * np.sqrt(1 - spot.height**2)
        return float(ring * np.sin(spot.longitude + self.turn)), float(
            ring * np.cos(spot.longitude + self.turn)
        )

    def draw(self, spot: Spot, narrowing: float = 1.0) -> tuple[tuple[slice, slice], Plane]:
        """The window that it touches, and its weight there."""
        wide = max(spot.radius * narrowing, 0.6 * self.pixel)
        across = (self.across - self.place(spot)[0]) / wide
        down = (self.down + float(spot.height)) / max(spot.radius * spot.stretch, 0.6 * self.pixel)
        rows, columns = (slice(*np.searchsorted(axis, (-1.6, 1.6))) for axis in (down, across))
        weight = np.exp(-((across[columns] ** 2 + down[rows, None] ** 2) ** 2)) * self.cover[rows, columns]
        if spot.is_damage:
            self.damage[rows, columns] |= weight > 0.3
        return (rows, columns), weight


def photograph(
    body: Body, angle: float, shift: NDArray[np.float64], side: int, random: np.random.Generator
) -> tuple[NDArray[np.uint8], Mask, Mask]:
    frame = _Frame(body, angle, shift, side)
    skin = np.empty((3, side, side), np.float32)
    skin[:] = np.reshape(body.colour, (3, 1, 1))
    for spot in body.skin:
        facing = np.cos(spot.longitude + frame.turn)
        if facing > _TURNED_AWAY:
            window, weight = frame.draw(spot, float(facing))
            for plane, shade in zip(skin, spot.colour, strict=True):
                plane[window] += spot.strength * weight * (shade - plane[window])
    pores, noise = random.standard_normal((2, side, side), np.float32)
    lit = np.maximum(0.88 * frame.depth - 0.3 * frame.across - 0.37 * frame.down[:, None], 0)
    skin *= (0.4 + 0.6 * lit) * (random.uniform(0.88, 1.05) + 0.025 * pores)
    skin += np.exp(np.maximum(45 * (lit - 1), -20)) * (0.3 + 0.08 * pores)  # the lamp's gleam
    image = skin * frame.cover + (random.uniform(0.06, 0.12) * (1 - frame.cover) + 0.008 * noise)
    return np.dstack(list((image.clip(0, 1) * 255).astype(np.uint8))), frame.cover > 0.5, frame.damage


def radiograph(
    body: Body, angle: float, shift: NDArray[np.float64], side: int, random: np.random.Generator
) -> tuple[NDArray[np.uint16], Mask, Mask]:
    """Brighter where more is absorbed."""
    frame = _Frame(body, angle, shift, side)
    pulp = np.sqrt(np.maximum(frame.depth**2 - 0.2, 0))  # within the lighter peel
    ring = np.sqrt(np.maximum(1 - frame.down[:, None] ** 2, 1e-3))
    walls = np.cos(body.segments * (np.arcsin(np.clip(frame.across / ring, -1, 1)) - frame.turn))
    absorbed = body.density * (0.6 * frame.depth + pulp * (0.4 + 0.015 * walls))
    for spot in body.flesh:
        along = 1.0 if spot.facing is None else abs(np.cos(spot.facing + frame.turn))
        if along > _TUNNEL_HIDDEN:
            window, weight = frame.draw(spot)
            absorbed[window] += spot.strength * min(1.0, float(along) / _TUNNEL_PLAIN) ** 2 * weight
    image = random.uniform(0.05, 0.08) + random.uniform(0.66, 0.74) * np.maximum(absorbed, 0.1 * frame.cover)
    image += 0.012 * random.standard_normal((side, side), np.float32)
    return (image.clip(0, 1) * _XRAY_FULL_SCALE).astype(np.uint16), frame.cover > 0.5, frame.damage
