from contextlib import closing

import pypdfium2
import pytest


def pages(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return len(pdf), tuple(map(round, pdf.get_page_size(0)))


@pytest.mark.parametrize("arguments", [[], ["."]])
def test_it_writes_two_sided_a4_under_its_usual_name(slapref, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    done = slapref("print-deck", *arguments)
    assert (done.status, done.err) == (0, "")
    assert done.out.startswith("Wrote slapref-deck.pdf.")
    assert pages(tmp_path / "slapref-deck.pdf") == (14, (595, 842))


def test_letter_without_backs(slapref, tmp_path):
    done = slapref("print-deck", tmp_path / "deck.pdf", "--paper", "Letter", "--no-backs")
    assert pages(tmp_path / "deck.pdf") == (7, (612, 792))
    assert "two-sided" not in done.out


def test_a_folder_that_is_not_there(slapref, tmp_path):
    assert "deck.pdf cannot be written" in slapref("print-deck", tmp_path / "absent" / "deck.pdf").complaint


def test_an_unknown_paper_lists_the_known_ones(slapref):
    assert "letter" in slapref("print-deck", "--paper", "a3").complaint
