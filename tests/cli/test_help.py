from typer.main import get_command

from tautau.cli.main import app


def test_a_narrow_terminal_shows_every_flag_whole_and_in_its_group(cli):
    cli.env["COLUMNS"] = "60"
    shown = cli("run", "--help").out
    flags = [p.opts[0] for p in get_command(app).commands["run"].params if not p.hidden]
    assert len(flags) > 50 and set(flags) <= set(shown.replace(",", " ").split())
    assert shown.index("\nVoice:") < shown.index("--audio-native") < shown.index("\nCI:")
