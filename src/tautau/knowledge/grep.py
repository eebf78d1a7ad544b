"""Counting a pattern's matches, in a process of its own: nothing can interrupt `re` in a thread."""

import marshal
import subprocess
import sys
from collections.abc import Sequence

from tautau.knowledge.ranking import Hit, best
from tautau.world.library import Document
from tautau.world.tools import Invalid

CPU_SECONDS = 2  # and not wall time, so that a busy machine changes no result

_PROGRAM = """
import marshal, re, resource, sys
pattern, flags, seconds, texts = marshal.loads(sys.stdin.buffer.read())
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
flags = re.IGNORECASE * flags
try:
    compiled = re.compile(pattern, flags)
except re.error:
    compiled = re.compile(re.escape(pattern), flags)
print(*(sum(1 for _ in compiled.finditer(text)) for text in texts))
"""


class Grep:
    def __init__(self, documents: Sequence[Document], case_sensitive: bool = False) -> None:
        self._documents, self._folds_case = documents, not case_sensitive

    def search(self, query: str, k: int) -> list[Hit]:
        """A pattern that does not compile is taken literally."""
        texts = [document.content for document in self._documents]
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _PROGRAM],
            input=marshal.dumps((query, self._folds_case, CPU_SECONDS, texts)),
            capture_output=True,
            start_new_session=True,  # or Ctrl-C would read as a costly pattern
        )
        if done.returncode:
            raise Invalid(
                f"This pattern is too costly to search for (the limit is {CPU_SECONDS} s). "
                "Simplify it: avoid a repeat within a repeat, such as (a+)+."
            )
        counts = [float(count) for count in done.stdout.split()]
        return [hit for hit in best(self._documents, counts, k) if hit[1]]
