import json
import subprocess


def test_a_kit_holds_the_policy_and_a_clean_repository(cli, shop, needs_git):
    cli("kit", "shop@7", "kit", "--budget", 0.05)
    kit = cli.folder / "kit"
    handbook = (kit / "evidence/handbook.md").read_text()
    assert all(fact["statement"] in handbook for fact in shop.facts())
    assert "0.05 credits" in (kit / "README.md").read_text()
    assert "openrouter" not in (kit / "menu.json").read_text()
    git = ["git", "-C", kit / "workspace"]
    assert subprocess.check_output([*git, "status", "--porcelain"], env=cli.env) == b""
    assert subprocess.check_output([*git, "rev-list", "--count", "HEAD"], env=cli.env) == b"1\n"
    lonely = subprocess.run([kit / "kit", "submit"], capture_output=True, text=True)
    assert "--builder external" in lonely.stderr
    assert "not an empty folder" in cli.error("kit", "shop@7", "kit")


def test_only_the_evidence_depends_on_the_facts(cli):
    for seed in (1, 2):
        cli("kit", f"shop@{seed}", seed)
    for name in ("desk-guide.md", "sdk/guide.md", "menu.json"):
        assert (cli.folder / "1" / name).read_text() == (cli.folder / "2" / name).read_text()


def test_an_engagement_may_be_a_file(cli):
    cli.write("job/menu.toml", '[models.tiny]\nbucket = "small"')
    cli.write("job/job.toml", 'domain = "shop@3"\nbudget = 0.5\nmenu = "menu.toml"')
    cli("kit", "job/job.toml", "kit", "--budget", 0.25)
    menu = json.loads((cli.folder / "kit/menu.json").read_text())
    assert (menu["budget"], list(menu["models"])) == (0.25, ["tiny"])
    cli.write("job/job.toml", 'domain = "shop@3"\nbuget = 0.5')
    said = cli.error("kit", "job/job.toml", "other")
    assert "job/job.toml: buget" in said and "Did you mean 'budget'?" in said
