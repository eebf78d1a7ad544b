"""The airline, as the framework takes it."""

from pathlib import Path

from tautau.domains.generated.flights import scenes
from tautau.domains.generated.flights.inherited import workflow
from tautau.domains.generated.flights.probes import PROBES
from tautau.domains.generated.flights.rulebook import book
from tautau.domains.generated.flights.tools import tools
from tautau.policy.business import Business

BUSINESS = Business(
    name="flights",
    version=1,
    rulebook=book.RULEBOOK,
    rulebook_module=book.__name__,
    toolkits={"agent": tools},
    probes=PROBES,
    company=scenes.company,
    caller=scenes.caller,
    errand=scenes.errand,
    starting_agents=(workflow.AGENT,),
    description=Path(__file__).with_name("description"),
)
