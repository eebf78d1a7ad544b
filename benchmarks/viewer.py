"""How long the viewer's pages take to open in Chromium, for 100 and for 10,000 conversations.

python benchmarks/viewer.py [REPEATS]

Each figure is the least of the repeats, from the request to the loaded page. The viewer forgets the
run before each, so none is served from its memory.
"""

import asyncio
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from playwright.async_api import async_playwright

import tautau
from tautau.engagement.findings.diagnosis import diagnosis
from tautau.viewer.library import Library
from tautau.viewer.server import serving
from tests.diagnosing import keep, new_store
from tests.support import play

TASKS, SIZES = 100, (100, 10_000)


async def make(root: Path) -> str:
    shop = tautau.load_domain("shop@7")
    wrong = {name: shop.wrong_value(name) for name in ("returns.window", "exchange.fee")}
    tasks = shop.tasks()[:TASKS]
    played = [await play(shop, task, facts={**shop.values, **wrong}) for task in tasks]
    for size in SIZES:
        with new_store(shop, tasks, root / str(size), size // TASKS) as store:
            for trial in range(size // TASKS):
                for transcript, verdict in played:
                    keep(store, replace(transcript, trial=trial), verdict)
            diagnosis(store)  # as the report at the end of a run does
    return tasks[0].id


async def main(repeats: str = "7") -> None:
    with tempfile.TemporaryDirectory() as folder:
        task, library = await make(Path(folder)), Library([Path(folder)])
        pages = {
            "overview": ("", None),
            "overview, with suspects": ("", ".suspect"),
            "overview, with details": ("", "text=Failed checks"),
            "grid": ("/-/conversations", None),
            "conversation": (f"/-/conversation?task={task}", None),
        }
        async with serving(library, 0) as origin, async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))

            async def seconds(size: int, address: str, awaited: str | None) -> float:
                page = await browser.new_page()
                library.runs.clear()
                began = time.perf_counter()
                await page.goto(f"{origin}/runs/{size}{address}", timeout=0)
                if awaited:
                    await page.wait_for_selector(awaited, timeout=0)
                took = time.perf_counter() - began
                # Or the next request would queue behind the parts that load later.
                await page.wait_for_selector("a[data-load]", state="detached", timeout=0)
                await page.close()
                return took

            print(f"{'page':26}", *(f"{size:>8,}" for size in SIZES), "   ratio")
            for name, page in pages.items():
                times = [[await seconds(n, *page) for n in SIZES] for _ in range(int(repeats))]
                small, large = map(min, zip(*times, strict=True))
                print(f"{name:26} {small:7.3f}s {large:7.3f}s {large / small:8.2f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
