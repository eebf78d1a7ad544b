"""An agent's access to a domain's documents: the tools, and what they share among conversations."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from tautau.errors import InputError, TautauError
from tautau.files import validate
from tautau.knowledge import policies
from tautau.knowledge.configs import Config, Options, config_named
from tautau.knowledge.grep import Grep
from tautau.knowledge.ranking import Hit, Retriever
from tautau.knowledge.replaying import replayed
from tautau.knowledge.retrievers import retriever, served_models
from tautau.knowledge.seen import Sightings
from tautau.knowledge.spending import metered
from tautau.models.model import Model, ModelError
from tautau.world.data import Json, digest
from tautau.world.domain import Domain
from tautau.world.environment import SlowTool, Unavailable
from tautau.world.library import Library
from tautau.world.messages import Message
from tautau.world.records import Records
from tautau.world.tasks import Task
from tautau.world.tools import Invalid, Tool, ToolError, Toolkit, about
from tautau.world.transcript import Failure, Usage

if TYPE_CHECKING:
    from tautau.knowledge.shell import Shell

T = TypeVar("T")
LONGEST_QUERY = 20_000  # characters
# Real times would make equal conversations differ, and so defeat every cache of replies.
_TIMING = "\n\n[Timing: retrieval=0ms, reranking=0ms, total=0ms]"

Query = Annotated[str, about("What to look for.")]
HowMany = Annotated[int, about("How many documents to return.")]


def with_retrieval(
    domain: Domain, name: str, options: Json | None = None, hidden: Sequence[Path] = ()
) -> Domain:
    """The domain with this configuration's tools and policy. No model is loaded or called yet.

    The shell never sees the `hidden` paths.
    """
    if domain.library is None:
        raise InputError(
            f"--retrieval-config is for knowledge retrieval, and {domain.name} has no documents."
        )
    chosen = validate(Options, options or {}, "--retrieval-config-kwargs")
    access = Access(domain.library(), config_named(name), chosen, domain.plain_policy, hidden)
    toolkits = {**domain.toolkits, "agent": _Joined(access.tools(), domain.toolkits["agent"])}
    policy = access.policy.replace(policies.REQUIRED, policies.inlined([]))
    return replace(domain, policy=policy, toolkits=toolkits, retrieval=access)


class _Joined(Toolkit):
    def __init__(self, first: Iterable[Tool], rest: Toolkit) -> None:
        vars(self).update(vars(rest))
        self._tools = {tool.name: tool for tool in first} | rest._tools


class Access:
    def __init__(
        self,
        library: Library,
        config: Config,
        options: Options,
        plain_policy: str,
        hidden: Sequence[Path],
    ) -> None:
        self.name, self.plain_policy = config.name, plain_policy
        self.policy = policies.policy(library, config, options)
        self._library, self._config, self._options, self._hidden = library, config, options, hidden
        self._made: dict[str, Any] = {}
        self._lock = threading.Lock()

    def policy_for(self, task: Task) -> str:
        if self._config.inlined != "required":
            return self.policy
        documents = policies.inlined(self._library.required(task))
        return self.policy.replace(policies.REQUIRED, documents)

    def prepare(self, offline: bool = False) -> list[Usage]:
        config, spent = self._config, list[Usage]()
        try:
            with metered(spent):
                if config.shell:
                    self._shell()
                for name in filter(None, (config.search, config.dense)):
                    # A search proves the models too, which a cached index would not.
                    if not (offline and self._served(name)):
                        self._retriever(name).search(self._library.documents[0].title, 1)
        except (InputError, ModelError) as error:
            remote = isinstance(error, ModelError) or "needs a key" in str(error)
            hint = " With no key or server, use hybrid, alltools-local or bm25." * remote
            raise InputError(f"--retrieval-config {self.name}: {error}{hint}") from None
        return spent

    def seen(self, task: Task, messages: Sequence[Message]) -> dict[str, bool]:
        policy = self.policy_for(task) if self._config.inlined else ""
        return self._sightings.of(self._library.required(task), policy, messages)

    def tools(self) -> Iterator[Tool]:
        config, options = self._config, self._options

        def KB_search(db: Records, query: Query) -> str:
            """Search the knowledge base. Gives the best documents in full."""
            return self._search(db, config.search or "", query, options.top_k)

        def KB_search_bm25(db: Records, query: Query, k: HowMany = 10) -> str:
            """Search the knowledge base by keywords. Gives the best documents in full."""
            return self._search(db, "bm25", query, k)

        def KB_search_dense(db: Records, query: Query, k: HowMany = 10) -> str:
            """Search the knowledge base by meaning. Gives the best documents in full."""
            return self._search(db, config.dense or "", query, k)

        def grep(db: Records, pattern: Annotated[str, about("A regular expression.")]) -> str:
            """Find the documents that match a pattern most often. Gives them in full."""
            counter = Grep(self._library.documents, options.case_sensitive)
            hits = counter.search(_short(pattern), options.grep_top_k) if pattern.strip() else []
            return self._listing(hits) or f"No matches found for pattern: {pattern}"

        def shell(db: Records, command: Annotated[str, about("Such as: grep -il fee *.md")]) -> str:
            """Run a shell command in the folder of the knowledge base, which INDEX.md lists."""
            with _outside(db):
                if config.shell == "write" and "folder" not in db.aside:
                    db.aside["folder"] = self._shell().new_folder()
                return self._shell().run(command.strip(), db.aside.get("folder"))

        offered: dict[Callable[..., str], object] = {
            KB_search: config.search,
            KB_search_bm25: config.dense,
            KB_search_dense: config.dense,
            grep: config.grep,
            shell: config.shell,
        }
        for function in filter(offered.get, offered):
            # The REST API answers within the event loop, so only the quick one is served.
            route = "GET /v1/knowledge" if config.name == "bm25" else None
            yield SlowTool(function, False, route, str, False)

    def _search(self, db: Records, name: str, query: str, k: int | None) -> str:
        """As in the original, `k` can narrow `top_k` and cannot widen it."""
        hits: list[Hit] = []
        if query and query.strip():
            query = _short(query)
            with _outside(db):
                hits = self._hits(db, name, query)
        return (self._listing(hits[:k]) or "No relevant documents found.") + _TIMING

    def _hits(self, db: Records, name: str, query: str) -> list[Hit]:
        def search() -> list[Hit]:
            return self._retriever(name).search(query, self._options.top_k)

        if not (models := self._served(name)):
            return search()
        # Addresses and keys are no part of it: they may differ when a run is replayed.
        options = self._options.model_dump(exclude={"embedding_args", "reranker_args", "sandbox"})
        called = [[model.name, model.wire_settings] for model in models]
        key = digest([self.name, options, called, self._digest, query])
        return replayed(db.aside.get("client"), key, search)

    def _served(self, name: str) -> list[Model]:
        return served_models(name, self._options, self._config.reranked)

    @cached_property
    def _digest(self) -> str:
        return digest([[d.id, d.title, d.content] for d in self._library.documents])

    def _listing(self, hits: Sequence[Hit]) -> str:
        found = ((self._library.by_id[name], score) for name, score in hits)
        return "\n".join(
            f"{rank}. {document.title or 'Untitled'}\n   ID: {document.id}\n"
            f"   Score: {score:.4f}\n   Content: {document.content}\n"
            for rank, (document, score) in enumerate(found, 1)
        )

    @cached_property
    def _sightings(self) -> Sightings:
        return Sightings(self._library.documents)

    def _retriever(self, name: str) -> Retriever:
        parts = name, self._library, self._options, self._config.reranked
        return self._once(name, lambda: retriever(*parts))

    def _shell(self) -> "Shell":
        from tautau.knowledge.shell import Shell

        parts = self._library.documents, self._options.sandbox, self._hidden
        return self._once("shell", lambda: Shell(*parts))

    def _once(self, name: str, make: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._made:
                self._made[name] = make()
            return cast(T, self._made[name])


def _short(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise Invalid(f"The search is longer than {LONGEST_QUERY:,} characters.")
    return query.encode(errors="replace").decode()


@contextmanager
def _outside(db: Records) -> Iterator[None]:
    """Charges model calls to the conversation, and names whose failure one is."""
    try:
        with metered(db.aside.setdefault("usage", [])):
            yield
    except ModelError as error:
        from tautau.models.caller import provider_failure

        failure = provider_failure(error)
        raise Unavailable(replace(failure, message=f"The search failed. {error}")) from None
    except ToolError:
        raise
    except (TautauError, OSError) as error:
        raise Unavailable(Failure("harness", str(error))) from None
