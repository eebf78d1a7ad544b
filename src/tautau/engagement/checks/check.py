"""`tautau check` on a domain or an engagement, with the evidence that its levers ask for."""

from pathlib import Path
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.registry import load_domain
from tautau.engagement.checks import soundness
from tautau.engagement.checks.coverage import coverage
from tautau.engagement.engagement import resolve
from tautau.engagement.levers import Levers
from tautau.evaluation import check as evaluation
from tautau.evidence.render import Say
from tautau.world.data import Json


def check(name: str, data_dir: Path | None, say: Say, **levers: Any) -> Json:
    """A business that describes itself has its text evidence read back, unless told otherwise."""
    engagement, earlier = resolve(name, evidence=levers["evidence"])
    domain = load_domain(engagement.domain, data_dir=data_dir or earlier.data_dir)
    if (
        isinstance(domain, GeneratedDomain)
        and domain.business.description
        and not engagement.documents
    ):
        levers["evidence"] = levers["evidence"] or "text"
    engagement, _ = resolve(name, **levers)
    chosen = Levers(engagement, domain)
    _ = chosen.documents  # a user's own can be listed, and not read back
    found = evaluation.check(domain, [chosen.evidence] if chosen.evidence else [], say)
    if not isinstance(domain, GeneratedDomain):
        return found
    reached = coverage(chosen, domain)
    problems = found.pop("problems") + reached["problems"] + list(soundness.problems(chosen))
    return {**found, **reached, "ok": not problems, "problems": problems}
