"""Pictures and files for the tests of this layer."""

import shutil
import subprocess

import numpy as np
import skimage.data
from PIL import Image
from PIL.ExifTags import Base

from tests import needs


def real(name):
    return needs.data("formats") / name


def real_files():
    return [path for path in sorted(needs.data("formats").iterdir()) if path.suffix != ".tsv"]


def copy_of(name, folder):
    return shutil.copyfile(real(name), folder / name)


def cat(size=(120, 80)):
    return Image.fromarray(skimage.data.chelsea()).resize(size)


def saved(path, image=None, **options):
    (image or cat()).save(path, **options)
    return path


def exif(**tags):
    block = Image.Exif()
    block.update({Base[name]: value for name, value in tags.items()})
    return block


def exiftool(*arguments):
    command = [needs.program("exiftool"), "-m", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=False).stdout


def write_tags(*arguments):
    report = exiftool("-overwrite_original", *arguments)
    assert b" 0 image files updated" not in report
    assert b"updated" in report


def difference(a, b):
    """The mean error in 8-bit levels."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    assert a.shape == b.shape
    return np.abs(a - b).mean()
