"""The shop, as the framework takes it."""

from pathlib import Path

from tautau.domains.generated.shop import scenes
from tautau.domains.generated.shop.inherited import router, workflow
from tautau.domains.generated.shop.probes import PROBES
from tautau.domains.generated.shop.rulebook import book
from tautau.domains.generated.shop.tools import tools
from tautau.policy.business import Business

BUSINESS = Business(
    name="shop",
    version=1,
    rulebook=book.RULEBOOK,
    rulebook_module=book.__name__,
    toolkits={"agent": tools},
    probes=PROBES,
    company=scenes.company,
    caller=scenes.caller,
    errand=scenes.errand,
    starting_agents=(router.AGENT, workflow.AGENT),
    description=Path(__file__).with_name("description"),
)
