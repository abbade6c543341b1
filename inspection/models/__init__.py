"""The rows. Their invariants are database constraints."""

from inspection.models.account import Invitation, TokenTerms
from inspection.models.amendment import Amendment
from inspection.models.attribute import Attribute
from inspection.models.comparison import Comparison
from inspection.models.dataset import Dataset, Membership, Role
from inspection.models.deletion import Deletion
from inspection.models.evaluation import Evaluation
from inspection.models.file import FileEntry, FileSet, StoredFile
from inspection.models.idempotency import IdempotentRequest
from inspection.models.job import Job, Status
from inspection.models.label import Edit, Label
from inspection.models.model import Model, ModelName
from inspection.models.observation import BandSet, Observation
from inspection.models.prediction import Prediction
from inspection.models.region import Region, RegionEdit
from inspection.models.run import Run, RunAnswer
from inspection.models.sample import Sample
from inspection.models.scan import Calibration, References, Scan
from inspection.models.split import Split, SplitSide
from inspection.models.table_import import TableImport
from inspection.models.training_set import TrainingCase, TrainingSet
from inspection.models.upload import Upload

__all__ = [
    "Amendment",
    "Attribute",
    "BandSet",
    "Calibration",
    "Comparison",
    "Dataset",
    "Deletion",
    "Edit",
    "Evaluation",
    "FileEntry",
    "FileSet",
    "IdempotentRequest",
    "Invitation",
    "Job",
    "Label",
    "Membership",
    "Model",
    "ModelName",
    "Observation",
    "Prediction",
    "References",
    "Region",
    "RegionEdit",
    "Role",
    "Run",
    "RunAnswer",
    "Sample",
    "Scan",
    "Split",
    "SplitSide",
    "Status",
    "StoredFile",
    "TableImport",
    "TokenTerms",
    "TrainingCase",
    "TrainingSet",
    "Upload",
]
