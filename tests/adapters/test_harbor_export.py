def test_an_engagement_of_several_rounds_is_no_task(cli):
    assert "shop-upkeep-2 has several rounds" in cli.error("harbor", "shop-upkeep-2", "--out", "t")
    assert not (cli.folder / "t").exists()
