"""Loading banking_knowledge: its records, its tasks, its documents and its policies."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

from tautau.domains.official.banking_knowledge import (  # noqa: F401 (each declares its tools)
    accounts,
    credit_cards,
    credit_limits,
    customer,
    debit_cards,
    deposit_images,
    disputes,
    new_debit_cards,
)
from tautau.domains.official.banking_knowledge.environment import Banking
from tautau.domains.official.banking_knowledge.samples import samples
from tautau.domains.official.banking_knowledge.toolkits import tools, user_tools
from tautau.domains.official.data import customer_guidelines, domain_folder
from tautau.domains.official.domain import OfficialDomain, checked, read_policy
from tautau.domains.official.tasks import TaskFile
from tautau.errors import InputError
from tautau.files import read_json, validate
from tautau.world.data import digest, freeze
from tautau.world.domain import Domain
from tautau.world.environment import Environment
from tautau.world.library import Document, Library
from tautau.world.tasks import Task


@dataclass(kw_only=True)
class BankingDomain(OfficialDomain):
    def tasks(self, split: str = "base") -> list[Task]:
        """As in the original, every split is the whole."""
        return list(self.all_tasks)

    def start(self, task: Task, *, mended: bool = False) -> Environment:
        """A discoverable read leaves a record only if the task's gold makes it too."""
        env = super().start(task, mended=mended)
        gold = (task.criteria and task.criteria.actions) or ()
        calls = (action for action in gold if action.name == "call_discoverable_agent_tool")
        env.records.aside["logged_reads"] = [c.arguments.get("agent_tool_name") for c in calls]
        return env

    @cached_property
    def digest(self) -> str:
        assert self.library is not None
        documents = [[d.id, d.title, d.content] for d in self.library().documents]
        return digest([self.plain_policy, self.tables, self.all_tasks.sources, documents])


def load(name: str, data_dir: str | Path | None, solo: bool) -> Domain:
    folder = domain_folder(name, data_dir)
    policy = _template(folder, "no_knowledge")
    domain = BankingDomain(
        name=name,
        company="Rho-Bank",
        policy=policy,
        toolkits={"agent": tools, "user": user_tools},
        tables=freeze(Banking.loaded("agent", read_json(folder / "db.json"), folder / "db.json")),
        all_tasks=TaskFile(folder / "tasks"),  # tasks.json beside it is stale
        samples=samples,
        customer_guidelines=customer_guidelines(folder, with_tools=True),
        kind=Banking,
        library=cache(
            lambda: Library(_documents(folder), _required, policy, partial(_template, folder))
        ),
    )
    return checked(domain, folder / "tasks")


def _documents(folder: Path) -> list[Document]:
    """By file name. The original takes the directory's order, which differs between machines."""
    found: dict[str, Document] = {}
    for path in sorted((folder / "documents").glob("[!.]*.json"), key=lambda path: path.name):
        document = validate(Document, read_json(path), path)
        if found.setdefault(document.id, document) is not document:
            raise InputError(f"{path}: another document has the id {document.id!r} too")
    if not found:
        raise InputError(f"{folder / 'documents'}: it holds no document")
    return list(found.values())


def _required(task: Task) -> list[str]:
    return (task.source or {}).get("required_documents") or []


def _template(folder: Path, name: str) -> str:
    def component(slot: re.Match[str]) -> str:
        return read_policy(folder / "prompts/components" / f"{slot[1]}.md")

    return re.sub(r"\{\{component:(\w+)\}\}", component, read_policy(folder / f"prompts/{name}.md"))
