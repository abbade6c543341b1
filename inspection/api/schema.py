"""Adds to the OpenAPI file what holds for every call."""

from typing import Any

from inspection.web.spreadsheets import XLSX_TYPE

_ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {
        "code": {"type": "string", "description": "Stable, for programs."},
        "detail": {"type": "string", "description": "What happened and what to do, for people."},
        "url": {"type": "string", "description": "Of the resource, where its job failed during the wait."},
    },
}
_REFUSALS = {
    "400": ("BadInput", "The input is wrong, and the detail says how."),
    "401": ("NotSignedIn", "The token is missing, revoked or expired."),
    "403": ("Forbidden", "This needs a higher role, or a token that is not limited to predicting."),
    "404": ("NotFound", "It does not exist, or it is not yours to see."),
    "409": ("Conflict", "It does not fit the present state, such as a name in use or unfinished work."),
    "413": ("TooLarge", "The request is past a limit."),
    "503": ("Unavailable", "The server is overloaded, or its database is away. See `Retry-After`."),
    "507": ("DiskFull", "The upload does not fit on the server's disk."),
    "default": ("Error", "Any other refusal or failure."),
}
_ONLY_WITH_A_BODY = ("413", "507")
_HEADERS = {
    "Idempotency-Key": "Any text. The same request with the same key is answered again, and not done again.",
    "Prefer": "wait=SECONDS holds the answer until the work is done. Past that, it is 202: poll `url`.",
}
_SHEETS = ("text/csv", XLSX_TYPE)


def add_conventions(result: dict[str, Any], **context: object) -> dict[str, Any]:
    components = result["components"]
    components["schemas"]["Error"] = _ERROR
    for schema in components["schemas"].values():
        for field in schema.get("properties", {}).values():
            if {} in field.get("oneOf", ()):  # null is also "anything", so it would fit two of them
                del field["oneOf"]
    components["responses"] = {
        name: {
            "description": text,
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
        }
        for name, text in _REFUSALS.values()
    }
    components["parameters"] = {
        name: {"in": "header", "name": name, "description": text, "schema": {"type": "string"}}
        for name, text in _HEADERS.items()
    }
    for operations in result["paths"].values():
        for method, operation in operations.items():
            _complete(method, operation)
    return result


def _complete(method: str, operation: dict[str, Any]) -> None:
    parameters, responses = operation.setdefault("parameters", []), operation["responses"]
    if any(one["name"] == "format" for one in parameters):
        sheets = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in _SHEETS}
        responses["200"]["content"] = responses["200"].get("content", {}) | sheets
    applies = {"Idempotency-Key": method == "post", "Prefer": "202" in responses}
    parameters += [{"$ref": f"#/components/parameters/{name}"} for name in _HEADERS if applies[name]]
    for status, (name, _) in _REFUSALS.items():
        if "requestBody" in operation or status not in _ONLY_WITH_A_BODY:
            responses[status] = {"$ref": f"#/components/responses/{name}"}
