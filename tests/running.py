"""Runs of retail in this process, against the stand-in's script with faults laid over it."""

import runpy
from functools import cache
from types import SimpleNamespace

from tautau.evaluation.agents import agent_for
from tautau.evaluation.evaluate import Evaluation
from tautau.evaluation.report import report
from tautau.evaluation.run import begin
from tautau.evaluation.settings import Settings
from tautau.runs.store import Store
from tests.support import SHARED

NAMES = {"agent": "mock-agent", "customer": "mock-user", "judge": "judge"}
JUDGED = "2"  # a task that needs all three
QUIET = SimpleNamespace(say=lambda text: None, begin=lambda n: None, advance=lambda a: None)


@cache
def script():
    """The reply function that scores 1."""
    stand_in = runpy.run_path(str(SHARED / "bench/stand_in.py"))
    return stand_in["Script"](stand_in["load_tasks"](SHARED / "tau2-data", "retail")).reply


def spoiling(role, spoil):
    """`spoil(request, right)` gives the replies of one role."""

    def reply(request):
        right = script()(request)
        return spoil(request, right) if request["model"] == NAMES[role] else right

    return reply


def settings_for(url, args=None, **changes):
    args = {"api_base": url, **(args or {})}
    models = {f"{r.replace('customer', 'user')}_llm": f"openai/{n}" for r, n in NAMES.items()}
    models |= {f"{name}_args": args for name in models}
    usual = {"domain": "retail", "data_dir": str(SHARED / "tau2-data"), "retry_delay": 0}
    return Settings(**usual | models | changes)


async def fill(folder, domain, settings):
    """Begins the run or goes on with it. Gives its report, and its counted conversations."""
    async with settings.connect() as client:
        if (folder / "run.db").exists():
            store = Store.open(folder, write=True)
        else:
            store = await begin(folder, "run", domain, settings, client)
        with store:
            evaluation = Evaluation(store, lambda: domain, settings, client, QUIET)
            await evaluation.converse(agent_for(settings))
            latest = [attempt for _, attempt in sorted(store.latest().items())]
            return report(store), [store.transcript(attempt) for attempt in latest]
