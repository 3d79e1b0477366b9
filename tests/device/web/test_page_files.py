import re

import pytest

from device.web import page_files


def test_the_page_is_three_compressed_files_of_which_two_are_kept_for_good(table, api):
    page = api.get(f"{table.url}/")
    parts = [api.get(table.url + path) for path in re.findall(r'(?:"stylesheet" href|"module" src)="(.+?)"', page.text)]
    assert [
        (file.headers["content-encoding"], "immutable" in file.headers["cache-control"]) for file in (page, *parts)
    ] == [
        ("gzip", False),
        ("gzip", True),
        ("gzip", True),
    ]
    plain = api.get(parts[1].url, headers={"accept-encoding": "identity"})
    assert ("content-encoding" in plain.headers, plain.text) == (False, parts[1].text)


@pytest.mark.parametrize(
    "other",
    [
        "export let value = 1;",
        "export default 1;",
        "export const first = 1, value = 2;",
        'import * as all from "./main.js";\nexport const value = 1;',
        'import { twice } from "./main.js";\nexport const value = 1;',
        'export const value = () => import("./main.js");',
    ],
)
def test_a_module_whose_meaning_would_change_is_not_joined(other, tmp_path, monkeypatch):
    monkeypatch.setattr(page_files, "STATIC", tmp_path)
    (tmp_path / "main.js").write_text('import { value } from "./other.js";\nexport const twice = 2 * value;\n')
    (tmp_path / "other.js").write_text(other)
    with pytest.raises(ValueError, match=r"other\.js"):
        page_files.joined_script("/static/main.js")
