import hashlib

import numpy as np
import pytest
from PIL import Image

from phototagger.photos import fingerprint
from tests.photos.samples import cat, copy_of, real, real_files, saved, write_tags

FORMATS = ["jpg", "png", "tif", "webp", "avif", "gif", "jp2"]
PINNED = {
    "gps-1.jpg": "img1:74d3111aa430b0176894b6fc4dbb6c83",
    "progressive.jpg": "img1:7ff3d335587c30223ff56efa86d18eea",
    "palette.png": "img1:24ae3005179b04dd644074af6286274b",
    "cmyk.tif": "img1:3e155f3324e36dd019dfcab0f4083b0e",
    "alpha.webp": "img1:b4c053d3ff868a92258be10963e6b5c0",
    "alpha.avif": "img1:df06fae2d9a555603fb73ac072e4dffe",
    "iphone-7.heic": "img1:b3594ce45a6b919e486776d8e5b7b8d4",
    "raw-canon-g2.crw": "img1:0337cc6d6d882252f9690b697183d9dd",
    "raw-canon6d.dng": "img1:e1095029c59bc0bcd1fdc42f1e9e63ab",
    "raw-nikon.nef": "img1:b0d4eacaa4fe5d1caa8be11485a9f858",
    "rawcut-canon.cr2": "img1:2e65cca474270ac0b286a3f015f9c91d",
    "rawcut-canon-r6.cr3": "file1:80a29846ef777411e06f310ce46a3714",
    "rawcut-fuji.raf": "img1:5baef2733f7cf89b58e38e22096fdc0c",
    "rawcut-panasonic.rw2": "img1:5baef2733f7cf89b58e38e22096fdc0c",
}


@pytest.mark.parametrize("name", PINNED)
def test_stored_fingerprints_stay_valid(name):
    assert fingerprint(real(name)) == PINNED[name]


@pytest.mark.parametrize(
    "edit",
    [
        [
            *("-XMP-dc:Subject=dog", "-IPTC:Keywords=dog", "-EXIF:Artist=" + "Bo " * 500),
            *("-Comment=hello", "-EXIF:Orientation#=3", "-GPSLatitude=5"),
        ],
        ["-all="],
    ],
    ids=["add", "strip"],
)
def test_editing_metadata_changes_no_fingerprint(tmp_path, edit):
    paths = [copy_of(path.name, tmp_path) for path in real_files()]
    paths += [saved(tmp_path / f"a.{extension}") for extension in FORMATS]
    before = {path: (fingerprint(path), path.read_bytes()) for path in paths}
    write_tags(*edit, *paths)
    edited = [path for path in paths if path.read_bytes() != before[path][1]]
    assert len(edited) > 40
    changed = {path.name for path in edited if fingerprint(path) != before[path][0]}
    assert changed == set()


@pytest.mark.parametrize("extension", [*FORMATS, "bmp"])
def test_a_retouch_changes_it_and_a_rename_does_not(tmp_path, extension):
    image = cat()
    path = saved(tmp_path / f"a.{extension}", image)
    original = fingerprint(path)
    assert fingerprint(path.rename(tmp_path / "moved")) == original
    image.paste("blue", (60, 40, 63, 43))
    assert fingerprint(saved(path, image)) != original


def test_one_pixel_of_a_large_uncompressed_tiff_counts(tmp_path):
    pixels = np.zeros((2000, 3000), np.uint8)
    original = fingerprint(saved(tmp_path / "a.tif", Image.fromarray(pixels)))
    pixels[1234, 567] = 1
    assert fingerprint(saved(tmp_path / "a.tif", Image.fromarray(pixels))) != original


def test_a_motion_photo_is_the_same_picture_without_its_clip(tmp_path):
    path = saved(tmp_path / "a.jpg")
    original = fingerprint(path)
    path.write_bytes(path.read_bytes() + b"\0\0\0\x18ftypmp42 a video \xff\xd9")
    assert fingerprint(path) == original


def test_different_pictures_have_different_fingerprints():
    # The ICC twins differ only in metadata.
    files = [p for p in real_files() if "rawcut" not in p.name and "twin" not in p.name]
    assert len({fingerprint(path) for path in files}) == len(files)


def test_a_file_that_is_no_picture_is_known_by_its_bytes(tmp_path):
    contents = [b"", b"junk", b"\xff\xd8\xffjunk", b"II*\0junk", b"junk"]
    for number, content in enumerate(contents):
        (tmp_path / str(number)).write_bytes(content)
    found = [fingerprint(tmp_path / str(number)) for number in range(len(contents))]
    assert all(each.startswith("file1:") for each in found)
    assert len(set(found)) == 4


def test_a_cr3_is_known_by_its_sensor_data(tmp_path):
    # The sample ends where its data would begin, so noise stands in for that.
    path = copy_of("rawcut-canon-r6.cr3", tmp_path)
    head, noise = path.read_bytes(), hashlib.shake_128(b"noise").digest(5_000_000)
    box = b"\0\0\0\1mdat" + (16 + len(noise)).to_bytes(8)
    path.write_bytes(head + box + noise[::-1])
    other = fingerprint(path)
    path.write_bytes(head + box + noise)
    original = fingerprint(path)
    write_tags("-XMP-dc:Subject=dog", "-EXIF:Artist=" + "Bo " * 500, path)
    assert path.read_bytes().index(noise[:32]) != len(head + box)
    assert fingerprint(path) == original != other
    assert original == "img1:ec8fc36ff9c9157bd4463c595707f313"
