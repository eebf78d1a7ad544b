import shutil
from dataclasses import replace

import pytest

from tautau.evaluation.settings import Settings
from tautau.grading.verdict import Verdict
from tautau.runs.store import Store
from tautau.viewer.leaderboard import standings
from tautau.viewer.library import Library
from tautau.viewer.server import answer, serving
from tautau.world.transcript import Transcript
from tests.calling import Puppet, Saying, held, phone, using, words


@pytest.fixture
async def runs(shop, tmp_path):
    """The same conversation as a voice run and as a text run."""
    call, task = phone(shop), shop.tasks()[0]
    line = Puppet(call, {14: "<b>Right</b> away", 15: using("agent", "get_store"), 45: words(9)})
    files = await held(call, Saying("user", words(5), words(4)), line)
    said = Transcript(task.id, 0, call.messages, call.ended)
    heard = replace(said, timeline=call.timeline, files=files)
    for name, transcript, voice in (
        ("voice", heard, call.settings.model_dump()),
        ("text", said, None),
    ):
        about = {"kind": "run", "domain": {"name": shop.name, "digest": shop.digest}}
        about["settings"] = Settings(domain=shop.name, voice=voice).stored()
        with Store.create(tmp_path / name, [task], **about) as store:
            store.update(replace(store.add(transcript), verdict=Verdict(None, 1.0)))
    return Library([tmp_path]), task.id


def test_voice_has_its_own_figures_and_its_own_board(runs):
    library, task = runs
    assert b"of 2 turns, in 0.80 s" in answer(library, "/runs/voice/-/details", {}).body
    assert b"<audio" not in answer(library, "/runs/text/-/conversation", {"task": task}).body
    assert answer(library, "/runs/text/-/recording", {"attempt": "1"}).status == 404
    assert [board["levers"] for board in standings(library)["boards"]] == [[], ["voice regular"]]


async def test_the_recording_plays_along_its_timeline(runs):
    library, task = runs
    api = pytest.importorskip("playwright.async_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    async with serving(library, 0) as origin, api.async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = await browser.new_page()
        page.set_default_timeout(120_000)
        await page.goto(f"{origin}/runs/voice/-/conversation?task={task}")
        assert (
            await page.locator(".lanes rect").count() == 5 and not await page.locator("b").count()
        )
        # Held still, so that a slow machine sees the same moment.
        await page.evaluate("document.querySelector('audio').playbackRate = 0")
        await page.get_by_role("button", name="0:09").click()
        assert words(9) in await page.locator(".turn.playing").inner_text()
        length = await page.evaluate("document.querySelector('audio').duration")
        place = await page.locator(".playhead").get_attribute("x1")
        assert float(place.rstrip("%")) == pytest.approx(900 / length)
        await browser.close()
