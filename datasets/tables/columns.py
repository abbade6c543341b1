"""Gives each column its role: the code, a narrowing, a reading of an attribute, or a summary of others."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from datasets.problems import InputError
from datasets.tables import headings as words
from datasets.tables.cells import column_letter, fold
from datasets.tables.grid import Grid
from datasets.tables.headings import Heading
from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH, ColumnChoice, Role, TableOptions
from datasets.tables.uncounted import lettered_readings

ONCE_ONLY = ("sample", "view", "timepoint", "judge")


@dataclass
class Column:
    index: int  # among a row's cells
    position: int  # in the sheet
    text: str
    heading: Heading  # of the attribute
    role: Role = "attribute"
    judge: str = ""
    choice: ColumnChoice | None = None

    @property
    def letter(self) -> str:
        return column_letter(self.position)

    @property
    def is_open(self) -> bool:
        """Whether nothing has yet said what the column is."""
        return (
            self.role == "attribute" and not self.heading.kind and not (self.choice and self.choice.attribute)
        )

    def rename(self, name: str) -> None:
        self.heading = replace(self.heading, name=name)


def map_columns(grid: Grid, options: TableOptions, known_names: frozenset[str] = frozenset()) -> list[Column]:
    """`known_names` are folded names of attributes, which are never taken for one reading of another."""
    columns = []
    for index, (position, text) in enumerate(zip(grid.positions, grid.headings, strict=True)):
        column = Column(index, position, text, Heading.read(text), choice=options.choice_for(position, text))
        if column.choice:
            column.role = "ignore" if column.choice.role == "spectrum" else column.choice.role
        else:
            column.role = "ignore" if column.heading.ignored else words.role_of(text) or "attribute"
        columns.append(column)
    _choose_code(columns, grid)
    for role in ONCE_ONLY:
        holders = sorted(
            (column for column in columns if column.role == role), key=lambda one: not one.choice
        )
        for column in holders[1:]:
            if column.choice and role == "sample":
                continue  # a code of several columns, such as tree and fruit
            if column.choice:
                raise InputError(
                    "invalid_columns", f"`columns` gives the role {role} to two columns. Keep one."
                )
            column.role = "attribute"
    for column in columns:
        if column.is_open and not column.text:
            column.role = "ignore"
            if any(row.cells[column.index] for row in grid.rows):
                grid.notes.append(f"Column {column.letter} has no heading, and was skipped.")
        elif column.is_open and (judged := words.judge_in(column.text)):
            column.heading, column.judge = Heading.read(judged[0] or "verdict"), judged[1][:NARROWING_LENGTH]
    free = {one.index: one.heading for one in columns if one.is_open and not one.judge}
    for index, heading in lettered_readings(grid, free, known_names).items():
        columns[index].heading = heading
    _gather_replicates([column for column in columns if column.is_open], known_names)
    for column in columns:
        if column.choice:
            _apply_choice(column, column.choice)
        if len(column.heading.name) > NAME_LENGTH and column.role == "attribute":
            raise InputError(
                "too_large",
                f"In {grid.name}, the heading of column {column.letter} is over {NAME_LENGTH} characters.",
            )
    _part_by_unit([column for column in columns if column.role == "attribute"])
    return columns


def _choose_code(columns: list[Column], grid: Grid) -> None:
    if any(column.role == "sample" for column in columns):
        return

    def distinct_share(column: Column) -> float:
        return len({row.cells[column.index] for row in grid.rows} - {""}) / len(grid.rows)

    free = [column for column in columns if column.is_open and not column.choice]
    ranked = [(rank, column.index) for column in free if (rank := words.code_rank(column.text)) is not None]
    for rank, index in sorted(ranked):
        # `Fruit` may hold numbers that repeat, one for each fruit, or the species.
        numbered = all(any(map(str.isdigit, row.cells[index])) for row in grid.rows)
        if rank < words.WEAKEST_CODE or numbered or distinct_share(columns[index]) == 1:
            columns[index].role = "sample"
            return
    for column in free:
        unnamed = column.text in ("", "Unnamed: 0") or words.names_wavelengths(column.text)
        if unnamed and (share := distinct_share(column)):
            has_letters = any(any(map(str.isalpha, row.cells[column.index])) for row in grid.rows)
            if share == 1 or has_letters:
                column.role = "sample"
        if not unnamed or share:
            return


def _gather_replicates(columns: list[Column], known_names: frozenset[str]) -> None:
    counted: dict[str, list[tuple[Column, str, int]]] = defaultdict(list)
    for column in columns:
        if fold(column.heading.name) not in known_names and (
            found := words.replicate_in(column.heading.name)
        ):
            counted[fold(found[0])].append((column, *found))
    groups: dict[str, list[Column]] = defaultdict(list)
    for key, members in counted.items():
        counts = sorted(count for _, _, count in members)
        # `Brix` is the first reading before `Brix 2`, or before the `Brix.1` that pandas makes of a twin.
        bare = [column for column in columns if fold(column.heading.name) == key]
        if len(bare) == 1 and (counts[0] == 2 or members[0][0].text == f"{bare[0].text}.1"):
            members.insert(0, (bare[0], bare[0].heading.name, 0))
            counts = [1, *(count + 2 - counts[0] for count in counts)]
        if counts == list(range(1, len(counts) + 1)) and (len(counts) > 1 or key in known_names):
            for column, _, _ in members:
                column.rename(members[0][1])
                groups[key].append(column)
    for key, twins in groupby(sorted(columns, key=_key), _key):
        if key not in groups and len(same := list(twins)) > 1:
            groups[key] = [column for column in same if not column.judge]
    for column in columns:
        if column.judge:
            groups[fold(column.heading.name)].append(column)
    grouped = {column.index for members in groups.values() for column in members}
    previous = ""
    for column in columns:
        key = fold(column.heading.name)
        if column.index in grouped:
            previous = key
        elif not column.choice:
            stem, role = words.summary_in(column.heading.name) or (key, "mean")
            if words.summary_in(column.heading.unit):
                column.heading = replace(column.heading, unit="")
            stem = Heading.read(stem).name
            if previous == "reading" and role == "mean" and fold(stem) not in ("", key, *groups):
                groups[fold(stem)] = groups.pop(previous)  # `Reading 1`, `Reading 2`, `Mean Brix`
                previous = fold(stem)
                for member in groups[previous]:
                    member.heading = replace(column.heading, name=stem)
            if members_of_stem := groups.get(fold(stem) or previous):
                column.role = role
                column.rename(members_of_stem[0].heading.name)


def _key(column: Column) -> str:
    return fold(column.heading.name)


def _apply_choice(column: Column, choice: ColumnChoice) -> None:
    changes = {"name": choice.attribute, "unit": choice.unit, "kind": choice.kind, "factor": choice.factor}
    column.heading = replace(column.heading, **{key: new for key, new in changes.items() if new is not None})  # type: ignore[arg-type]
    column.judge = column.judge if choice.judge is None else choice.judge


def _part_by_unit(columns: list[Column]) -> None:
    """`Brix (top)` and `Brix (base)` are two attributes, not two readings."""
    units = defaultdict(set)
    for column in columns:
        if column.heading.unit:
            units[fold(column.heading.name)].add(fold(column.heading.unit))
    for column in columns:
        if len(units[fold(column.heading.name)]) > 1 and column.heading.unit:
            name = f"{column.heading.name} {column.heading.unit}"[:NAME_LENGTH]
            column.heading = replace(column.heading, name=name, unit="")
