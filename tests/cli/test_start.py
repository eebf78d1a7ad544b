"""What a command sets up for itself, and what it leaves unloaded."""

import json
import subprocess
import sys
import threading


def python(cli, program, *words):
    command = [sys.executable, "-c", program, *map(str, words)]
    return subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True)


def test_a_report_loads_no_http_library(cli):
    program = "import sys, tautau.engagement.findings.report; print('aiohttp' in sys.modules)"
    assert python(cli, program).stdout == "False\n"


def test_more_conversations_are_held_at_once_than_files_may_be_open_at_first(cli, serve):
    together = threading.Barrier(50, timeout=60)

    def reply(request):
        together.wait()
        return "###STOP###"

    cli.env["OPENAI_BASE_URL"] = serve(reply).url
    program = """
from resource import RLIMIT_NOFILE, getrlimit, setrlimit
from tautau.cli.main import main
setrlimit(RLIMIT_NOFILE, (32, getrlimit(RLIMIT_NOFILE)[1]))
main()
"""
    models = ("--agent-llm", "openai/a", "--user-llm", "openai/b")
    flags = ("--num-tasks", 50, "--max-concurrency", 50, "--max-retries", 0, "--json")
    done = python(cli, program, "run", "--domain", "shop@7", *models, *flags)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["conversations"]["graded"] == 50
