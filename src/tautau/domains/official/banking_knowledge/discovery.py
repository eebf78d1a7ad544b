"""Tools that no schema lists: the agent learns their names from the documents."""

import inspect
import json
from typing import Annotated, Any

from tautau.domains.official.banking_knowledge import desk  # noqa: F401 (its tools are listed before these)
from tautau.domains.official.banking_knowledge.records import (
    add,
    listing,
    minted,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    Refused,
    fields,
    is_refusal,
    lines,
    quoted,
    require,
    shown,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    discoverable,
    tools,
    user_discoverable,
)
from tautau.world.data import Json
from tautau.world.quirks import Quirk
from tautau.world.records import Records
from tautau.world.tools import Invalid, Tool, Toolkit, about

CALLED, GIVEN = "agent_discoverable_tools", "user_discoverable_tools"
Name = Annotated[str, about("Its exact name, as a document gives it.")]
Arguments = Annotated[str, about("Its arguments, as the text of a JSON object.")]


def known(toolkit: Toolkit, name: str) -> Tool:
    if (tool := toolkit.get(name)) is not None:
        return tool
    if toolkit is discoverable:
        raise Refused(f"Unknown agent tool '{name}'. No tool of the bank has that name.")
    raise Refused(f"Unknown discoverable tool '{name}'.")


def parsed(arguments: str, whole: type = float) -> Any:
    """Quirk.FLOAT_ARGUMENTS"""
    try:
        return json.loads(arguments, parse_int=whole)
    except json.JSONDecodeError as error:
        raise Refused(f"Invalid JSON in arguments: {error}") from None
    except (ValueError, RecursionError):
        raise Invalid("The arguments are nested too deeply, or a number is too long") from None


def require_known_names(tool: Tool, names: Any, *also: str) -> None:
    if not isinstance(names, dict | list | str):
        raise Invalid("The arguments must be a JSON object")
    for name in names:
        is_known = name in tool.parameters["properties"] or name in also
        require(is_known, f"Unexpected parameter: {name}")


def perform(db: Records, tool: Tool, arguments: Any) -> str:
    """Arguments are not checked, so a crash on them is the caller's. As in the original, only a
    wrong type or a wrong list of names is a quiet refusal."""
    try:
        return str(tool.function(db, **arguments))
    except TypeError as error:
        raise Refused(f"Invalid arguments: {error}") from None
    except (AttributeError, ValueError, OverflowError) as error:
        raise Invalid(f"Invalid arguments: {error}") from error


def _manual(db: Records, tool: Tool) -> tuple[str, str]:
    """The tool's description and its parameters: the original's, if the run has that wording."""
    wording = db.aside.get("wording")
    if wording and tool.name in wording.manuals:
        description, parameters = wording.manuals[tool.name]
    else:
        schema, description = tool.parameters, inspect.getdoc(tool.function) or ""
        needed = schema.get("required", ())
        parameters = [_parameter(n, part, n in needed) for n, part in schema["properties"].items()]
    return description, lines(*(f"  - {line}" for line in parameters)) or "  (no parameters)"


def _parameter(name: str, schema: Json, is_needed: bool) -> str:
    kind = schema.get("anyOf", [schema])[0]["type"]
    choices = f". One of {quoted(schema['enum'])}" if "enum" in schema else ""
    need = "required" if is_needed else "optional"
    return f"{name}: {kind} ({need}) - {schema['description']}{choices}"


@tools.write("POST /v1/customer-tools")
def give_discoverable_user_tool(
    db: Records, discoverable_tool_name: Name, arguments: Arguments = "{}"
) -> str:
    """Let the customer use a tool themselves, where the knowledge base says that they must. Then
    tell them its name and its arguments."""
    if not isinstance(discoverable_tool_name, str):
        raise Invalid("The tool's name must be text")
    tool, suggested = known(user_discoverable, discoverable_tool_name), parsed(arguments, int)
    require_known_names(tool, suggested, "self")
    key = minted("", 16, "user_discoverable_tool", tool.name)
    add(db, GIVEN, key, {"tool_name": tool.name, "status": "GIVEN"})
    return lines(
        f"Tool given to user: {tool.name}",
        fields({"Description": _manual(db, tool)[0], "Arguments": shown(suggested)}),
        "",
        "To use it, the customer calls `call_discoverable_user_tool` with those arguments and "
        f"discoverable_tool_name='{tool.name}'.",
    )


@tools.write("POST /v1/agent-tools/unlocks")
def unlock_discoverable_agent_tool(db: Records, agent_tool_name: Name) -> str:
    """Unlock an internal tool that the knowledge base names, and learn its parameters. It must be
    unlocked before it is called."""
    tool = known(discoverable, agent_tool_name)
    db.aside["unlocked"] = {*db.aside.get("unlocked", ()), tool.name}
    description, parameters = _manual(db, tool)
    return (
        f"Tool unlocked: {tool.name}\nDescription: {description}\n\n"
        f"Tool: {tool.name}\nDescription: {description}\nParameters:\n{parameters}\n\n"
        "To use it, call `call_discoverable_agent_tool` with its arguments and "
        f"agent_tool_name='{tool.name}'."
    )


@tools.write("POST /v1/agent-tools/calls")
def call_discoverable_agent_tool(
    db: Records, agent_tool_name: Name, arguments: Arguments = "{}"
) -> str:
    """Run an internal tool that you have unlocked."""
    tool = known(discoverable, agent_tool_name)
    require(
        tool.name in db.aside.get("unlocked", ()),
        f"'{tool.name}' is still locked. Call `unlock_discoverable_agent_tool` for it first.",
    )
    result = perform(db, tool, parsed(arguments))
    counts = db.keeps(Quirk.LOGGED_REFUSAL) or not is_refusal(result)
    if counts and (tool.mutates or tool.name in db.aside.get("logged_reads", ())):
        key = minted("", 16, "agent_discoverable_tool", tool.name)
        add(db, CALLED, key, {"tool_name": tool.name, "status": "CALLED"})
    return result


@tools.read("GET /v1/agent-tools/calls")
def list_discoverable_agent_tools(db: Records) -> str:
    """The internal tools that you have called so far."""
    return lines("Your called agent tools:", listing(CALLED, where(db, CALLED)))
