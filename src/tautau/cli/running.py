"""Commands that hold conversations with a model agent, or finish a run."""

from typing import Annotated

from typer import Option

from tautau.cli import options as o
from tautau.cli.looking import conclude

USUAL_MODEL = "gpt-4.1-2025-04-14"  # tau2's default


def run(
    domain: Annotated[str, Option("--domain", "-d", help="Such as retail or shop@7.")],
    out: o.Out = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
    task_split_name: o.Split = "base",
    task_ids: o.TaskIds = None,
    num_tasks: o.NumTasks = None,
    num_trials: o.NumTrials = 1,
    seed: o.Seed = 300,
    agent_llm: Annotated[str, o.flag("Models", "The agent.")] = USUAL_MODEL,
    agent_llm_args: o.LlmArgs = None,
    user_llm: o.UserLlm = None,
    user_llm_args: o.LlmArgs = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
    max_steps: o.MaxSteps = 200,
    max_errors: o.MaxErrors = 10,
    timeout: o.Timeout = None,
    max_retries: o.MaxRetries = 3,
    retry_delay: o.RetryDelay = 1.0,
    max_concurrency: o.Concurrency = 3,
) -> None:
    """Test a model as the agent on a domain's tasks."""
    flags = dict(locals())
    from tautau.cli.progress import watch
    from tautau.domains.registry import OFFICIAL, pin
    from tautau.evaluation.run import run

    pinned = pin(domain)
    customer = user_llm or (USUAL_MODEL if pinned in OFFICIAL else None)
    settings = o.settings_from(flags, pinned, user_llm=customer)
    conclude(watch(lambda progress: run(settings, out, progress)), as_json)


def resume(
    run: o.RunFolder,
    data_dir: o.DataDir = None,
    max_concurrency: o.Concurrency = None,
    as_json: o.AsJson = False,
) -> None:
    """Finish a run: hold the conversations that it lacks, and grade those that have no verdict."""
    from tautau.cli.progress import watch
    from tautau.engagement.scoring import resume
    from tautau.evaluation.run import stored_settings
    from tautau.runs.store import Store

    with Store.open(run, write=True) as store:
        changes = o.given_flags({"data_dir": data_dir, "max_concurrency": max_concurrency})
        settings = stored_settings(store, **changes)
        watch(lambda progress: resume(store, settings, progress))
    conclude(run, as_json)


def regrade(
    run: o.RunFolder,
    data_dir: o.DataDir = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
    as_json: o.AsJson = False,
) -> None:
    """Grade a run's stored conversations again."""
    from tautau.cli.progress import watch
    from tautau.evaluation.run import regrade, stored_settings
    from tautau.runs.store import Store

    with Store.open(run, write=True) as store:
        flags = {"data_dir": data_dir, "judge_llm": judge_llm, "judge_llm_args": judge_llm_args}
        settings = stored_settings(store, **o.given_flags(flags))
        watch(lambda progress: regrade(store, settings, progress))
    conclude(run, as_json)
