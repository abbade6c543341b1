"""Checks users' JSON against a pydantic schema, and words the refusal."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from datasets.problems import InputError

Schema = TypeVar("Schema", bound=BaseModel)


def validated(schema: type[Schema], data: object, field: str) -> Schema:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:5]:
            place = ".".join([field, *map(str, problem["loc"])])
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
                message = f"Not known. Choose from {', '.join(schema.model_fields)}"
            problems.append(f"{place}: {message.rstrip('.')}.")
        raise InputError(f"invalid_{field}", " ".join(problems)) from None
