import pytest
from pydantic import BaseModel

from device.core.errors import InputError
from device.settings.userfiles import MAX_CSV_BYTES, MAX_TOML_BYTES, in_any_case, read_csv, read_toml, whole_number


class Part(BaseModel):
    long_name: int


class Sheet(BaseModel):
    parts: list[Part] = []
    labels: dict[str, str] = {}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


def rows(path):
    return list(read_csv(path, ["time_ns", "button"]))


@pytest.mark.parametrize(
    "text",
    [
        "time_ns,button\n1,slap\n2,gator\n",
        "\ufefftime_ns,button\r\n1,slap\r\n2,gator",
        "time_ns,button\r1,slap\r2,gator\r",
        "time_ns;button\n1;slap\n2;gator\n;\n;\n",
        "time_ns\tbutton\n1\tslap\n2\tgator\n",
        "Time (ns) , BUTTON\n 1 , Slap \n\n   \n2,GATOR\n",
        '"time_ns","button"\n"1", "slap"\n"2","gator"\n',
        "Friday's game, at Gran's\n\ntime_ns;button\n1;slap\n2;gator\n",
        "sep=;\ntime_ns;button;\n1;slap;\n2;gator;\n",
        'note,button,time_ns\n"close,\nvery",slap,1\n,gator,2\nthe end\n',
        "time_ns,button\n1,slap\ntime_ns,button\n2,gator\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text):
    assert [cells for _, cells in rows(saved(text))] == [["1", "slap"], ["2", "gator"]]


def test_lines_are_numbered_as_an_editor_shows_them(saved):
    assert [line for line, _ in rows(saved("Title\r\n\r\ntime_ns,button\r\n1,slap\r\n\r\n2,gator"))] == [4, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column called time_ns"),
        ("1,slap\n", "first line should be time_ns,button"),
        ("time_ns;buton\n1;slap\n", "no column called button"),
        ("time_ns,button,Time_ns\n1,slap,2\n", "two columns called time_ns"),
        ("button,time_ns\nslap,5,227,726\n", "line 2 has more cells than the header"),
        ('time_ns,button\n1,"slap\n' + "2,gator\n" * 20_000, "not valid CSV"),
        ("time_ns,button" + "\n" * 1_100_001, "over 1,100,000 lines"),
        ("," * 10_001, "a line of over 10,000 characters"),
    ],
    ids=range(8),
)
def test_an_ambiguous_table_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        rows(saved(text))


def test_another_encoding_is_named(saved):
    with pytest.raises(InputError, match="save it again as UTF-8"):
        rows(saved("time_ns,button\n", "utf-16"))


@pytest.mark.parametrize(("read", "most"), [(rows, MAX_CSV_BYTES), (lambda p: read_toml(p, Sheet), MAX_TOML_BYTES)])
def test_a_file_over_the_limit_is_refused_unread(tmp_path, read, most):
    with (tmp_path / "file").open("wb") as file:
        file.write(b"\xff")  # Reading this would bring another complaint.
        file.truncate(most + 1)
    with pytest.raises(InputError, match=f"over {most / 1e6:g} MB"):
        read(tmp_path / "file")


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="There is no absent"):
        rows(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder, not a file"):
        rows(tmp_path)


@pytest.mark.parametrize(
    "cell",
    [
        "5227726921",
        "+05227726921",
        "5227726921.0",
        "5227726921,00",
        "5,227,726,921",
        "5.227.726.921",
        "5'227'726'921",
        "5\N{NO-BREAK SPACE}227\N{NO-BREAK SPACE}726\N{NO-BREAK SPACE}921",
        "5.227726921e+09",
        "5,227726921e9",
    ],
)
def test_a_number_with_every_digit_is_read(cell):
    assert whole_number(cell) == 5227726921


@pytest.mark.parametrize("cell", ["", "nan", "1.234", "1,000", "5.5", "5.23e+09", "5,227.726", "1e999", "9" * 5000])
def test_a_number_in_doubt_is_not_guessed(cell):
    assert whole_number(cell) is None


def test_rounding_is_accepted_only_as_far_as_asked():
    assert whole_number("5.227727e+09", rounded_to=1000) == 5227727000
    assert whole_number("5.22773e+09", rounded_to=1000) is None


def test_toml_keys_may_be_in_any_case_but_data_keeps_its_own(saved):
    sheet = read_toml(saved('\ufeff[[Parts]]\r\nLong-Name = 3\r\n[LABELS]\r\nParts = "Red"\r\n'), Sheet)
    assert sheet == Sheet(parts=[Part(long_name=3)], labels={"Parts": "Red"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parts = []\nlabels = \n", "not valid TOML.*line 2"),
        ("parts = []\nParts = []\n", "parts is given twice"),
        ("parts = [{long_name = 1}, {long_name = 'x'}]", "parts.2.long_name: .*docs/formats.md"),
        ("parts = 3", "parts: .*list"),
        ("```toml\nparts = []", "remove '```toml'"),
        ("parts = [", "still open"),
        ("parts =\N{NO-BREAK SPACE}[]", "it has a no-break space"),
        ("[labels]\r\na = \N{LEFT DOUBLE QUOTATION MARK}b", "line 2.*plain quotes.*left double quotation mark"),
        pytest.param("parts = " + "[" * 5000, "nested too deeply", id="deep lists"),
        pytest.param("a." * 5000 + "a = 1", "nested too deeply", id="deep keys"),
    ],
)
def test_a_mistake_in_toml_is_located(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_toml(saved(text), Sheet)


def test_a_file_is_found_in_any_case(tmp_path):
    (tmp_path / "Buttons.CSV").write_text("x")
    assert in_any_case(tmp_path / "buttons.csv").read_text() == "x"
    assert in_any_case(tmp_path / "no" / "such.csv") == tmp_path / "no" / "such.csv"
