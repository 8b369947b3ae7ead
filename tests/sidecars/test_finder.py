from pathlib import Path

import pytest

from phototagger.domain.photo import Shot
from phototagger.sidecars import SidecarFinder
from tests.sidecars.actions import shot_of


def found(shot, finder=None):
    return [path.name for path in (finder or SidecarFinder()).find(shot)]


def touch(folder, *names):
    for name in names:
        (folder / name).touch()


def test_every_name_is_found_in_any_letter_case(tmp_path):
    touch(tmp_path, "P.JPG.Xmp", "p.nef.xmp", "p.XMP", "p_02.nef.xmp")
    touch(tmp_path, "p.png.xmp", "q.xmp", "._p.jpg.xmp", "p_1234.jpg.xmp", "p.xmp.bak")
    shot = shot_of(tmp_path, "p.jpg", "p.nef")
    assert found(shot) == ["P.JPG.Xmp", "p.nef.xmp", "p.XMP", "p_02.nef.xmp"]


def test_a_numbered_sidecar_belongs_to_the_numbered_photo_if_there_is_one(tmp_path):
    touch(tmp_path, "p_01.jpg.xmp")
    shot = shot_of(tmp_path, "p.jpg")
    assert found(shot) == ["p_01.jpg.xmp"]
    numbered = shot_of(tmp_path, "p_01.jpg")
    assert (found(shot), found(numbered)) == ([], ["p_01.jpg.xmp"])


def test_photos_that_differ_in_case_keep_their_own_sidecars(tmp_path):
    lower, upper = shot_of(tmp_path, "p.jpg"), shot_of(tmp_path, "P.jpg")
    if lower.path.samefile(upper.path):
        pytest.skip("this drive ignores letter case")
    touch(tmp_path, "P.jpg.xmp", "P.xmp", "P_01.jpg.xmp")
    assert (found(lower), found(upper)) == ([], ["P.jpg.xmp", "P.xmp", "P_01.jpg.xmp"])


def test_a_long_name_is_not_another_photos_short_name(tmp_path):
    touch(tmp_path, "p.jpg", "p.jpg.xmp")
    assert found(shot_of(tmp_path, "p.jpg.png")) == []


def test_sidecars_that_come_and_go_after_the_listing_are_noticed(tmp_path):
    touch(tmp_path, "p.xmp")
    shot, finder = shot_of(tmp_path, "p.jpg"), SidecarFinder()
    assert found(shot, finder) == ["p.xmp"]
    (tmp_path / "p.xmp").unlink()
    touch(tmp_path, "p.jpg.xmp", "p_01.jpg.xmp")
    assert found(shot, finder) == ["p.jpg.xmp", "p_01.jpg.xmp"]


def test_a_folder_is_listed_once_however_much_is_written_to_it(tmp_path, monkeypatch):
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda folder: listed.append(folder) or iterdir(folder))
    finder = SidecarFinder()
    for n in range(20):
        touch(tmp_path, f"{n}.jpg.xmp")
        assert found(shot_of(tmp_path, f"{n}.jpg"), finder) == [f"{n}.jpg.xmp"]
    assert listed == [tmp_path]


def test_a_folder_that_is_gone_has_no_sidecars(tmp_path):
    assert found(Shot((tmp_path / "unplugged" / "p.jpg",))) == []


def test_a_name_in_another_normal_form_is_found(tmp_path):
    touch(tmp_path, "e\u0301.jpg.xmp")
    assert len(found(shot_of(tmp_path, "é.jpg"))) == 1
