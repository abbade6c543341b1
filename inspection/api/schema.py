"""Adds to the OpenAPI file what holds for every call."""

from typing import Any

_ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {
        "code": {"type": "string", "description": "Stable, for programs."},
        "detail": {"type": "string", "description": "What happened and what to do, for people."},
    },
}
_HEADERS = {
    "Idempotency-Key": "Any text. The same request with the same key is answered again, and not done again.",
    "Prefer": "wait=SECONDS holds the answer until the work is done. Past that, it is 202: poll `url`.",
}


def add_conventions(result: dict[str, Any], **context: object) -> dict[str, Any]:
    components = result["components"]
    components["schemas"]["Error"] = _ERROR
    components["responses"] = {
        "Error": {
            "description": "A refusal or a failure.",
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
        }
    }
    components["parameters"] = {
        name: {"in": "header", "name": name, "description": text, "schema": {"type": "string"}}
        for name, text in _HEADERS.items()
    }
    for operations in result["paths"].values():
        for method, operation in operations.items():
            applies = {"Idempotency-Key": method == "post", "Prefer": "202" in operation["responses"]}
            operation.setdefault("parameters", []).extend(
                {"$ref": f"#/components/parameters/{name}"} for name in _HEADERS if applies[name]
            )
            operation["responses"]["default"] = {"$ref": "#/components/responses/Error"}
    return result
