"""Each file that users write, in the forms that editors and people give it."""

import os
import re
from unittest import mock

import pytest

from tautau.domains.own.tasks import read_tasks
from tautau.engagement.engagement import resolve
from tautau.engagement.menu import read_menu
from tautau.errors import InputError
from tautau.models.keys import load_env


def read_env(path):
    with mock.patch.dict(os.environ, clear=True):
        load_env(path.parent)
        return dict(os.environ)


# A file's name, its reader, its text, and the same in another case or spacing.
FILES = [
    (
        "tasks.yaml",
        read_tasks,
        "- id: a  # café\n  says: [Hello]\n  actions: [{tool: t, by: customer}]\n  tell: [$5]\n",
        "---\n-   id : ' a '\n    says:\n    - Hello\n    actions: [{tool: ' t', by: Customer}]\n"
        "    tell: [ $5 ]",
    ),
    (
        "tasks.json",
        read_tasks,
        '[{"id": "1",\n"scenario": "café"}]\n',
        '{\t"tasks" : [ {"id": 1, "scenario": " café "} ] }',
    ),
    (
        "job.toml",
        lambda path: resolve(str(path))[0],
        '# café\ndomain = "shop@7"\nevidence = "text"\ndefects = ["rate-limit", "pagination"]\n',
        '\tdomain=" Shop @ 07 "\nevidence = " TEXT"\ndefects = "Pagination , rate_limit"',
    ),
    (
        "menu.toml",
        read_menu,
        '# café\n[models.small]\nmodel = "openai/m"\nbucket = "small"\n',
        '[ models . small ]\n  model=" openai/m "\n\tbucket = "Small "',
    ),
    (
        ".env",
        read_env,
        "# café\nOPENAI_API_KEY=sk-1\nOPENAI_BASE_URL=http://localhost/v1\n",
        "export OPENAI_API_KEY = 'sk-1'\n\n  openai_base_url=\"http://localhost/v1\"  # mine",
    ),
]
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda text: ("\n\n" + text.replace("\n", "  \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
each_file = pytest.mark.parametrize(
    ("name", "read", "text", "other"), FILES, ids=[f[0] for f in FILES]
)


@each_file
def test_ordinary_variations_read_the_same(tmp_path, name, read, text, other):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    assert (clean := read(path))
    for how, save in SAVED.items():
        for form in (text, other):
            path.write_bytes(save(form))
            assert read(path) == clean, how


@each_file
def test_what_cannot_be_read_names_the_file_and_the_line(tmp_path, capsys, name, read, text, other):
    bare_utf_16 = text.replace("é", "e").encode("utf-16-le")
    for data in (text.encode("cp1252"), bare_utf_16, f'{text}A="unclosed\n'.encode()):
        (path := tmp_path / name).write_bytes(data)
        try:
            read(path)
            said = capsys.readouterr().err  # .env gives a warning
        except InputError as error:
            said = str(error)
        assert re.search(rf"{name}.*line \d", said)
