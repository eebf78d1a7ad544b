"""What `tautau serve` takes and gives: its OpenAPI document, and a page that shows it."""

import re
from html import escape
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

import tautau
from tautau.world.data import Json
from tautau.world.transcript import Owner


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Start(_Body):
    task_id: str | None = Field(None, description="By default one is drawn.")
    seed: int | None = Field(None, description="Draws the task, and goes to the models.")


class Move(BaseModel, extra="allow"):
    role: Literal["assistant"] = "assistant"
    content: str | list[Json] | None = Field(None, description="Words for the other side.")
    tool_calls: list[Json] | None = Field(None, description="As in Chat Completions.")


class Saved(_Body):
    task_id: str
    messages: list[Json] = Field(description="In τ²-bench's form, with the tools' results.")
    ended: str = "user_stop"


class Problem(BaseModel):
    owner: Owner
    message: str


class Step(BaseModel):
    messages: list[Json] = Field(description="What is new: tool results, or the other's words.")
    done: bool
    reward: float | None = Field(description="Null before the end, and after another's failure.")
    parts: dict[str, float] = Field(description="The score of each check.")
    ended: str | None = Field(description="How it ended.")
    failure: Problem | None


class Episode(Step):
    messages: list[Json] = Field(description="The whole history, from the system prompt on.")
    id: str
    task_id: str
    tools: list[Json] = Field(description="As a Chat Completions request lists them.")
    tools_url: str
    mcp_url: str


class Tasks(BaseModel):
    tasks: list[str]
    endless: bool = Field(description="If so, these are the first, and the numbers go on.")


class Tools(BaseModel):
    policy: str
    tools: list[Json]


class Result(BaseModel):
    content: str
    is_error: bool = Field(description="True for a refusal.")


class Reward(BaseModel):
    reward: float
    parts: dict[str, float]


class Anything(BaseModel, extra="allow"):
    pass


class Error(BaseModel):
    error: dict[Literal["message"], str]


class _Route(NamedTuple):
    line: str
    summary: str
    takes: type[BaseModel] | None
    gives: type[BaseModel] | None
    status: int = 200


_ONE = "/episodes/{episode}"
ROUTES = (
    _Route("GET /tasks", "List the tasks.", None, Tasks),
    _Route("POST /episodes", "Start an episode, with records of its own.", Start, Episode, 201),
    _Route(f"GET {_ONE}", "Read an episode, and its reward once it has ended.", None, Episode),
    _Route(f"POST {_ONE}/step", "Speak, or call tools: one assistant message.", Move, Step),
    _Route(f"POST {_ONE}/stop", "Hang up, and have it graded as it stands.", None, Step),
    _Route(f"POST {_ONE}/fork", "Make a twin that goes its own way.", None, Episode, 201),
    _Route(f"DELETE {_ONE}", "Drop an episode.", None, None, 204),
    _Route(f"GET {_ONE}/tools", "Read the policy and the tools.", None, Tools),
    _Route(f"POST {_ONE}/tools/{{tool}}", "Call a tool with these arguments.", Anything, Result),
    _Route(f"POST {_ONE}/mcp", "The same tools over MCP (streamable HTTP).", Anything, Anything),
    _Route("POST /grade", "Grade a conversation that was held elsewhere.", Saved, Reward),
)


def document() -> Json:
    schemas: Json = {}

    def content(kind: type[BaseModel] | None) -> Json:
        if kind is None:
            return {}
        schema = kind.model_json_schema(ref_template="#/components/schemas/{model}")
        schemas.update({**schema.pop("$defs", {}), kind.__name__: schema})
        named = {"$ref": f"#/components/schemas/{kind.__name__}"}
        return {"content": {"application/json": {"schema": named}}}

    paths: Json = {}
    for route in ROUTES:
        method, path = route.line.split()
        paths.setdefault(path, {})[method.lower()] = {
            "summary": route.summary,
            "operationId": "_".join(re.findall(r"[a-z]+", route.line.lower())),
            "parameters": [
                {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                for name in re.findall(r"\{(\w+)\}", path)
            ],
            **({"requestBody": content(route.takes)} if route.takes else {}),
            "responses": {
                str(route.status): {"description": "Done.", **content(route.gives)},
                "default": {"description": "Refused, with the cause.", **content(Error)},
            },
        }
    about = "Play one side of a customer-service conversation, and get its reward."
    return {
        "openapi": "3.1.0",
        "info": {"title": "tautau episodes", "version": tautau.__version__, "description": about},
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
details { border-top: 1px solid #8885; padding: .6rem 0 }
summary { cursor: pointer } summary code { font-weight: 600; margin-right: .6rem }
h3 { font-size: .9rem; margin: .8rem 0 .2rem }
td { padding: .1rem 1rem .1rem 0; vertical-align: top }
td:nth-child(2) { opacity: .7; white-space: nowrap }
"""


def page(whole: Json) -> str:
    """With no script, and nothing loaded from elsewhere."""

    def fields(title: str, kind: type[BaseModel] | None) -> str:
        parts = whole["components"]["schemas"][kind.__name__].get("properties") if kind else None
        rows = "".join(
            f"<tr><td><code>{name}</code><td>{_type(part)}<td>{escape(part.get('description', ''))}"
            for name, part in (parts or {}).items()
        )
        return f"<h3>{title}</h3><table>{rows}</table>" if rows else ""

    routes = "".join(
        f"<details><summary><code>{route.line}</code> {route.summary}</summary>"
        f"{fields('Takes', route.takes)}{fields(f'Gives ({route.status})', route.gives)}</details>"
        for route in ROUTES
    )
    info = whole["info"]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" '
        f'content="width=device-width"><title>{info["title"]}</title><style>{_STYLE}</style>'
        f"<h1>{info['title']}</h1><p>{info['description']} The OpenAPI document is "
        f'<a href="openapi.json">openapi.json</a>.</p>{routes}</html>'
    )


def _type(schema: Any) -> str:
    return " or ".join(each.get("type", "object") for each in schema.get("anyOf", [schema]))
