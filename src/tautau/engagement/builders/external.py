"""A builder that tautau does not start: a person, or an agent that runs elsewhere."""

import asyncio

from tautau.engagement.builders.base import Arguments, Builder, Site
from tautau.sandbox.unsealed import Unsealed
from tautau_sdk.callbacks import ADDRESS_FILE


async def _wait(site: Site, arguments: Arguments) -> int:
    (site.kit / ADDRESS_FILE).write_text(site.host.address(Unsealed()))
    site.say(f"The kit is in {site.kit.resolve()}")
    site.say("Start with its README.md. Waiting for `./kit submit`.")
    return await asyncio.Future[int]()


BUILDER = Builder(
    "external", "lays the kit out and waits for you to submit", Arguments, _wait, is_sealed=False
)
