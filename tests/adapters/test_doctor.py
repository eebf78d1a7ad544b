import subprocess
import sys


def test_the_doctor_names_remedies_and_shows_no_key(cli):
    found = {check["subject"]: check for check in cli.json("doctor")["checks"]}
    assert "data fetch" in found["official data"]["detail"]
    assert (found["keys"]["status"], found["cache"]["status"]) == ("missing", "ok")
    assert found["extra litellm"]["status"] == "ok"
    cli.env |= {"OPENAI_API_KEY": "sk-not shown", "OPENAI_BASE_URL": "here", "TAU2_DATA_DIR": "no"}
    out = cli("doctor", status=1).out
    assert out.count("broken") == 3
    assert "sk-not" not in out


def test_the_shell_can_complete_a_command(cli):
    words = {"_TAUTAU_COMPLETE": "complete_bash", "COMP_WORDS": "tautau doc", "COMP_CWORD": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "tautau"], env=cli.env | words, capture_output=True
    )
    assert done.stdout.split() == [b"doctor"]
