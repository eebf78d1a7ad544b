"""The carrier, as the framework takes it."""

from pathlib import Path

from tautau.domains.generated.mobile import handset, scenes
from tautau.domains.generated.mobile.inherited import workflow
from tautau.domains.generated.mobile.probes import PROBES
from tautau.domains.generated.mobile.rulebook import book
from tautau.domains.generated.mobile.tools import tools
from tautau.policy.business import Business

BUSINESS = Business(
    name="mobile",
    version=1,
    rulebook=book.RULEBOOK,
    rulebook_module=book.__name__,
    toolkits={"agent": tools, "user": handset.tools},
    probes=PROBES,
    company=scenes.company,
    caller=scenes.caller,
    errand=scenes.errand,
    starting_agents=(workflow.AGENT,),
    description=Path(__file__).with_name("description"),
)
