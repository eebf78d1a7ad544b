"""The viewer in real Chromium."""

import shutil

import pytest

from tautau.grading.verdict import Verdict
from tautau.runs.store import Store
from tautau.viewer.sharing import html_report
from tautau.world.transcript import Transcript
from tests.diagnosing import keep, scored

BUILT = "/runs/suite/built"


@pytest.fixture
async def page(site):
    """Fails the test on a script's error, or on a request for anything but the viewer."""
    api = pytest.importorskip("playwright.async_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    async with api.async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        opened, errors, requests = await browser.new_page(base_url=site.origin), [], []
        opened.set_default_timeout(120_000)
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: requests.append(request.url))
        yield opened
        await browser.close()
    assert not errors
    assert all(url.startswith((site.origin, "file:", "data:")) for url in requests)


async def press(page, *keys, until):
    for key in keys:
        await page.keyboard.press(key)
    await page.wait_for_url(until)


async def test_keys_alone_lead_from_the_list_to_a_diff_and_on_to_the_evidence(page, site):
    await page.goto("/?q=built")
    await press(page, "j", "Enter", until=f"**{BUILT}")
    await page.get_by_text("a superseded version").wait_for()
    await press(page, "2", until="**/conversations")
    await press(page, "/", *"zebra", "Enter", until="**q=zebra")
    await press(page, "j", "ArrowRight", "ArrowRight", "Enter", until=f"**={site.task}&trial=1")
    await page.get_by_text("Likely cause").wait_for()
    assert "1642" in await page.locator(".diff").first.inner_text()
    await page.keyboard.press("e")
    assert await page.get_by_text('"verified": true').first.is_visible()
    await press(page, "p", until="**trial=0")
    await page.goto(f"{BUILT}/-/fact?id=cancel.fee")
    await page.get_by_role("link", name="memo.md").first.press("Enter")
    assert await page.locator("mark").inner_text() == "$12.00"


async def test_no_markup_runs_and_each_page_fits_a_phone_in_light_and_dark(page, site, tmp_path):
    await page.set_viewport_size({"width": 360, "height": 700})
    with Store.open(site.root / "suite/built") as store:
        (report := tmp_path / "report.html").write_bytes(html_report(store))
    own = f"conversations conversation?task={site.task} facts build?step=1 interview code".split()
    own += ("file?name=" + name for name in ("memo.md", "old.html"))
    own += ("raw?name=" + name for name in ("old.html", "chart.svg"))
    for address in (*(f"{BUILT}/-/{each}" for each in own), report.as_uri(), BUILT, "/"):
        await page.goto(address)
        assert await page.title() != "ran", address
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
    colour = "getComputedStyle(document.body).backgroundColor"
    light = await page.evaluate(colour)
    await page.emulate_media(color_scheme="dark")
    assert await page.evaluate(colour) != light
    await page.keyboard.press("t")
    await page.reload()
    assert await page.evaluate(colour) == light


async def test_a_live_run_fills_in_by_itself(page, site):
    folder = scored(site.root / "going", {"first": [1], "second": []})
    try:
        with Store.open(folder, write=True) as store:
            await page.goto("/runs/going/-/conversations")
            assert (
                await page.locator(".live").count() == await page.locator(".missing").count() == 1
            )
            keep(store, Transcript("second", 0, [], "user_stop"), Verdict(0.0, 0.0))
            await page.locator(".cell.failed").wait_for()
        await page.locator(".live").wait_for(state="detached")
    finally:
        shutil.rmtree(folder)
