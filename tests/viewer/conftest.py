import asyncio
import threading
from types import SimpleNamespace

import pytest

from tautau.viewer.library import Library
from tautau.viewer.server import serving
from tests.viewer.runs import fill


@pytest.fixture(scope="session")
def site(shop, tmp_path_factory):
    """A viewer of some runs, served from a thread."""
    root, loop = tmp_path_factory.mktemp("viewer") / "runs", asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def wait(work):
        return asyncio.run_coroutine_threadsafe(work, loop).result()

    task = wait(fill(shop, root))
    server = serving(Library([root]), 0)
    yield SimpleNamespace(root=root, task=task, origin=wait(server.__aenter__()))
    wait(server.__aexit__(None, None, None))
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
