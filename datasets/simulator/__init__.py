"""Simulated raw trays of strawberries, with their truth, for the demo, the tests and the benchmarks."""

from datasets.simulator.berry import CLASSES, SimulatedFruit
from datasets.simulator.tray import Tray, simulate_tray

__all__ = ["CLASSES", "SimulatedFruit", "Tray", "simulate_tray"]
