"""A client for Brixel, the server for fruit-quality labs."""

from brixel_client.client import Client
from brixel_client.connection import BrixelError, Unreachable
from brixel_client.results import Prediction, write_csv

__all__ = ["BrixelError", "Client", "Prediction", "Unreachable", "write_csv"]
