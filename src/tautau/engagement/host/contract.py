"""The OpenAPI 3.1 contract, derived from the tools so that it cannot drift from them."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from tautau.engagement.host.client_api import Operation
from tautau.files import adapter
from tautau.world.data import Json

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}},
        }
    },
}
_ERRORS = (
    "400 invalid_request; 404 resource_not_found or operation_not_found; 405 method_not_allowed; "
    "409 resource_conflict; 413 request_too_large; 422 business_rule_violation."
)


def contract(company: str, operations: Sequence[Operation]) -> Json:
    operations = [operation for operation in operations if operation.tool.listed]
    wanted: Any = [(o.tool.name, "serialization", adapter(o.tool.returns)) for o in operations]
    results, shared = TypeAdapter.json_schemas(wanted, ref_template="#/components/schemas/{model}")
    paths: Json = {}
    for operation in operations:
        result = results[operation.tool.name, "serialization"]
        if operation.tool.returns is str:
            result = {"type": "object", "required": ["result"], "properties": {"result": result}}
        paths.setdefault(operation.path, {})[operation.method.lower()] = _describe(
            operation, result
        )
    failed = {"description": _ERRORS, **_json({"$ref": "#/components/schemas/Error"})}
    schemas = {**shared.get("$defs", {}), "Error": _ERROR}
    for schema in schemas.values():
        for part in (schema, *schema.get("properties", {}).values()):
            part.pop("title", None)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": f"The customer service API of {company}",
            "version": "1",
            "description": "Each conversation has its own state. URL-encode ids in paths.",
        },
        "paths": paths,
        "components": {"schemas": schemas, "responses": {"Error": failed}},
    }


def _describe(operation: Operation, result: Json) -> Json:
    tool, in_path = operation.tool, operation.pattern.groupindex
    properties, required = tool.parameters["properties"], tool.parameters.get("required", [])
    outside_body = [name for name in properties if name in in_path or operation.method == "GET"]
    described = {
        "operationId": tool.name,
        "description": tool.description,
        "x-api-mutates-state": tool.mutates,
        "x-api-idempotency": "not_guaranteed" if tool.mutates else "safe",
        "x-api-consistency": "strong",
        "x-api-pagination": "none",
        "parameters": [
            {
                "name": name,
                "in": "path" if name in in_path else "query",
                "required": name in required,
                "schema": properties[name],
            }
            for name in outside_body
        ],
    }
    if in_body := {k: schema for k, schema in properties.items() if k not in outside_body}:
        needed = [name for name in required if name in in_body]
        body = {"type": "object", "properties": in_body, "required": needed}
        described["requestBody"] = {
            "required": True,
            **_json({**body, "additionalProperties": False}),
        }
    success = {"description": "Success.", **_json(result)}
    return {
        **described,
        "responses": {"200": success, "default": {"$ref": "#/components/responses/Error"}},
    }


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
