"""A folder of runs that between them fill every page of the viewer. The builds are scripted."""

import json
import shutil
from dataclasses import asdict, replace

from tautau.engagement.client.interview import Exchange
from tautau.engagement.engagement import Engagement
from tests.diagnosing import misbelieving, resting_on, scored
from tests.trajectories import Script

SCRIPT = "<script>top.document.title='ran'</script>"
MARKUP = f"<img src=x onerror=\"top.document.title='ran'\">{SCRIPT}"
WRONG = {"cancel.fee": 500, "exchange.fee": 575}
BUILD = {
    "builder": "codex",
    "builder_llm": "gpt-x",
    "sealed": True,
    "ended": "submitted",
    "seconds": 1900,
    "cost": 12.5,
}


async def built(shop, folder):
    """A build that got two facts wrong, with markup wherever someone else's text can stand."""
    asked = Exchange(f"Points? {MARKUP}", "A point is worth a cent.", *[["points.rate"]] * 2)
    engagement = Engagement(domain=shop.name, evidence="text", client_facts=2, inherit="router")
    about = {
        "kind": "build",
        "engagement": engagement.model_dump(mode="json"),
        "build": BUILD,
        "knowledge": {"held": {"exchange.fee": "pointer", "points.rate": "silent"}},
        "ledger": [asdict(asked)],
        "defects": [],
    }
    tasks = resting_on(shop, *WRONG, others=6)
    with await misbelieving(shop, WRONG, tasks, folder, trials=2, **about) as store:
        attempt = next(each for each in store.attempts() if not each.verdict.reward)
        transcript = store.transcript(attempt)
        transcript.messages[1] = replace(transcript.messages[1], text=f"Zebra {MARKUP}")
        store.update(replace(store.add(transcript), verdict=attempt.verdict))
    files = {
        "kit/evidence/memo.md": f"Cancelling costs $12.00.\n{MARKUP}\n",
        "kit/evidence/old.html": f"<h1>Cancelling costs $5.00</h1>{MARKUP}",
        "kit/evidence/chart.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>',
        "submission/agent.py": f"def create_agent(context):\n    return '''{MARKUP}'''\n",
    }
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    claims = {"memo.md": ("current", "$12.00"), "old.html": ("superseded", "$5.00")}
    index = {
        path: {"kind": "memo", "claims": [{"fact": "cancel.fee", "role": role, "shown": shown}]}
        for path, (role, shown) in claims.items()
    }
    (folder / "evidence.json").write_text(json.dumps({"version": 1, "files": index}))
    script = Script().shell("cat evidence/memo.md", MARKUP).shell("echo 1 > workspace/agent.py")
    script.test(passed=True).write(folder)
    return attempt.task_id


async def fill(shop, root):
    """Returns the task whose first trial holds markup."""
    task = await built(shop, root / "suite/built")
    scored(root / "plain", {"a|b/c": [1, 0], "d": [1, 1], "e": [None, 0]})
    scored(root / "other", {"a|b/c": [1, 1], "d": [0, 0], "e": [0, 0]})
    shutil.copytree(root / "plain", root / "damaged")
    with (root / "damaged/run.db").open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 20000)
    return task
