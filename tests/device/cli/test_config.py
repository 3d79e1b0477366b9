from device.settings.example_config import example


def test_without_a_file_it_says_where_one_would_go(slapref, home):
    done = slapref("config")
    assert (done.status, done.out.splitlines()[0]) == (0, str(home / "config.toml"))
    assert "the defaults apply" in done.out
    assert not home.exists()


def test_the_example_can_be_saved_and_used(slapref, home):
    home.mkdir()
    (home / "config.toml").write_text(text := slapref("config", "--example").out)
    assert text == example()
    assert "valid, and gives 5 seats" in slapref("config").out


def test_it_shows_the_seats_that_a_file_gives(slapref, tmp_path):
    (tmp_path / "two.toml").write_text('[[seats]]\nname = "[b]Ada[/x]"\nlamp = false\n[[seats]]\n')
    out = " ".join(slapref("config", tmp_path / "two.toml").out.split())
    assert "gives 2 seats" in out
    assert "1 Green [b]Ada[/x] 17 2 3 4 none 2 Yellow Yellow 27 14 15 18 12 The referee" in out


def test_a_mistake_is_one_line_and_the_example_is_still_there(slapref, home):
    home.mkdir()
    (home / "config.toml").write_text("[rules]\ncooloff = true")
    assert "rules.cooloff: unknown key" in slapref("config").complaint
    assert slapref("config", "--example").status == 0
