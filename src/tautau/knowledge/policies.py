"""The policy that goes with a retrieval configuration."""

from collections.abc import Sequence

from tautau.knowledge.configs import EMBEDDERS, Config, Options
from tautau.world.library import Document, Library

REQUIRED = "{{required_documents}}"
_ALL, _DENSE = "{{full_knowledge_base}}", "{{all_tools_dense_instructions}}"
_PROVIDERS = {"openai": "OpenAI API", "openrouter": "OpenRouter", "local": "a local model"}


def policy(library: Library, config: Config, options: Options) -> str:
    """With the slot for a task's required documents still open."""
    if library.template is None:
        text = f"{library.brief}\n## Knowledge base\n\n{_advice(config)}\n"
    elif config.template == "classic_rag_no_grep":  # the official data has none for any retriever
        both = "`KB_search` and `grep` tools"
        text = library.template("classic_rag").replace(both, "`KB_search` tool")
    else:
        text = library.template(config.template)
    if config.dense:
        provider, _, model = (options.embedding_model or EMBEDDERS[config.dense]).partition("/")
        text = text.replace(
            _DENSE,
            f"The `KB_search_dense` tool uses **{_PROVIDERS.get(provider, provider)}** with "
            f"embedding model `{model.rpartition('/')[2]}` for dense retrieval.",
        )
    return text.replace(_ALL, inlined(library.documents)) if config.inlined == "all" else text


def inlined(documents: Sequence[Document]) -> str:
    parts = (f"## {document.title}\n\n{document.content}" for document in documents)
    return "\n\n---\n\n".join(parts) or "(No documents provided)"


def _advice(config: Config) -> str:
    if config.inlined:
        return f"<documents>\n{_ALL if config.inlined == 'all' else REQUIRED}\n</documents>"
    ways = {
        "`KB_search`": config.search,
        "`KB_search_bm25`, `KB_search_dense`": config.dense,
        "`grep`": config.grep,
        "`shell` (start with INDEX.md)": config.shell,
    }
    if not (tools := ", ".join(name for name, offered in ways.items() if offered)):
        return "The company's documents are not available to you."
    return (
        "The company's rules, amounts and limits are in its documents. Look up every one that "
        f"bears on a request before you decide it, with {tools}."
    )
