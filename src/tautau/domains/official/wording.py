"""The original's prompts and tool descriptions, read from its checkout. Nothing there is run."""

import ast
from contextlib import suppress
from functools import cache
from pathlib import Path

from tautau.domains.official.data import data_root
from tautau.domains.official.pins import PINS, fingerprint, kept_folder
from tautau.domains.official.schemas import manuals, tool_schemas
from tautau.errors import InputError
from tautau.files import read_text
from tautau.world.wording import OURS, Wording, fill

_SOURCE = "src/tau2"
_AGENT = f"{_SOURCE}/agent/llm_agent.py"
_JUDGE = f"{_SOURCE}/evaluator/evaluator_nl_assertions.py"
_PERSONA = f"{_SOURCE}/data_model/persona.py"
_TOOL_FILES = (
    "data_model.py",
    "user_data_model.py",
    "tools.py",
    "user_tools.py",
    "retrieval_mixins.py",
)
_GUIDELINES = "data/tau2/user_simulator/"


def wording_of(domain: str, data_dir: str | Path | None) -> Wording:
    """From the checkout that holds the data, else from the fetched one, else ours.

    Another version of the original may keep its words elsewhere, and is then passed over.
    """
    data = data_root(data_dir)
    for checkout in (data.resolve().parent, kept_folder()):
        with suppress(InputError):
            return _read(checkout, data, domain.partition("-")[0])
    return OURS


@cache
def _read(checkout: Path, data: Path, domain: str) -> Wording:
    of_tools = [f"{_SOURCE}/domains/{domain}/{name}" for name in _TOOL_FILES]
    of_tools = [name for name in of_tools if name in PINS or (checkout / name).is_file()]
    paths = {name: checkout / name for name in (_AGENT, _JUDGE, _PERSONA, *of_tools)}
    agent, judge, persona = (_Module(paths[name]) for name in (_AGENT, _JUDGE, _PERSONA))
    # The policy and the customer's guidelines are wording too, though they come with the data.
    homes = (_GUIDELINES, f"data/tau2/domains/{domain}/")
    prose = (name for name in PINS if name.startswith(homes) and name.endswith((".md", "/prompts")))
    paths |= {name: data / name.removeprefix("data/") for name in prose}
    pinned = of_tools and all(fingerprint(path) == PINS.get(name) for name, path in paths.items())

    def prompt(frame: str, instruction: str) -> str:
        said = fill(agent.text(instruction), stop_function_name="done")
        slots = {"domain_policy": "{policy}", "resolution_steps": "{brief}", "ticket": "{brief}"}
        return fill(agent.text(frame), agent_instruction=said, **slots)

    customer_step, agent_step = agent.steps()
    question = fill(
        judge.text("user_prompt"), trajectory_str="{conversation}", nl_assertions="{assertions}"
    )
    trees = {paths[name]: _Module(paths[name]).tree for name in of_tools}
    return Wording(
        source="official" if pinned else "edited",
        agent=prompt("SYSTEM_PROMPT", "AGENT_INSTRUCTION"),
        ground_truth=prompt("SYSTEM_PROMPT_GT", "AGENT_GT_INSTRUCTION"),
        agent_step=agent_step,
        customer_step=customer_step,
        solo=prompt("SYSTEM_PROMPT_SOLO", "AGENT_SOLO_INSTRUCTION"),
        done=ast.get_docstring(agent.function("done")) or "done",
        terse=persona.appended("to_guidelines_text"),
        judge=(judge.text("system_prompt"), question),
        tools=tool_schemas(trees),
        manuals=dict(manuals(trees.values())),
    )


class _Module:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.tree = ast.parse(read_text(path))
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: not Python: {error.msg}") from None

    def text(self, name: str) -> str:
        """The first text assigned to this name."""
        for node in ast.walk(self.tree):
            named = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
            if named and isinstance(node, ast.Assign) and (text := _template(node.value)):
                return text
        raise self._lacks(f"text named {name}")

    def function(self, name: str) -> ast.FunctionDef:
        for node in ast.walk(self.tree):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return node
        raise self._lacks(f"function {name}")

    def appended(self, function: str) -> str:
        for node in ast.walk(self.function(function)):
            if isinstance(node, ast.Call) and node.args and (text := _template(node.args[0])):
                return text
        raise self._lacks(f"text in {function}")

    def steps(self) -> list[str]:
        """How the ground-truth agent is told of a customer's action, and of its own."""
        slot = "{action.get_func_format()}"
        nodes = ast.walk(self.function("make_agent_instructions_from_action"))
        texts = sorted(
            (n.lineno, _template(n) or "") for n in nodes if isinstance(n, ast.JoinedStr)
        )
        steps = [text.replace(slot, "{call}") for _, text in texts if slot in text]
        if len(steps) != 2:
            raise self._lacks("pair of texts for the ground-truth steps")
        return steps

    def _lacks(self, what: str) -> InputError:
        return InputError(f"{self.path} has no {what}")


def _template(node: ast.expr) -> str | None:
    """The text of a string, stripped or not. An f-string keeps its fields in braces."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(_template(part) or "" for part in parts)
        case ast.FormattedValue(value=value):
            return f"{{{ast.unparse(value)}}}"
        case ast.Call(func=ast.Attribute(value=value, attr="strip"), args=[]):
            return (_template(value) or "").strip()
    return None
