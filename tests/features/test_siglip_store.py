"""Installing a tiny checkpoint from a folder, and opening what is installed."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.progress import silent
from phototagger.features.siglip import EncoderStore, MissingEncoderError, Part, checkpoint
from phototagger.features.siglip.checkpoint import REVISION, TOKENIZER, WEIGHTS
from tests.features import siglip_fakes

FILES, SOURCES = siglip_fakes.checkpoint()
OTHER_FILES, OTHER_SOURCES = siglip_fakes.checkpoint(seed=1)
SNAPSHOT = f"huggingface/hub/models--google--siglip2-base-patch16-224/snapshots/{REVISION}"
VISION = "siglip2-vision-1"


@pytest.fixture(autouse=True)
def tiny_checkpoint_and_no_network(monkeypatch):
    for part, source in SOURCES.items():
        monkeypatch.setitem(checkpoint.SOURCES, part, source)
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("used the network"))


@pytest.fixture
def store(tmp_path):
    return EncoderStore(tmp_path / "store")


@pytest.fixture
def ready(tmp_path):
    """Another machine's store."""
    ready = EncoderStore(tmp_path / "phototagger" / "encoders")
    for part in Part:
        ready.install_from(part, write(tmp_path / "files", FILES), silent)
    return ready


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def embed(store):
    return store.image_encoder(1).encode(np.full((9, 9, 3), 200, np.uint8)).tolist()


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_importing_loads_no_heavy_library():
    check = "import sys, phototagger.features.siglip; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"onnx", "onnxruntime", "tokenizers"}.intersection(loaded)


def test_a_missing_half_is_named_and_nothing_is_created(store):
    for part, open_it in ((Part.VISION, store.image_encoder), (Part.TEXT, store.text_encoder)):
        with pytest.raises(MissingEncoderError, match="not installed") as caught:
            open_it(1)
        assert caught.value.part is part
    assert not store.folder.exists()


@pytest.mark.parametrize("levels_up", range(6))
def test_any_level_of_a_hub_cache_can_be_chosen(store, ready, tmp_path, levels_up):
    snapshot = write(tmp_path / "cache" / SNAPSHOT, FILES)
    write(snapshot.with_name("0-another-revision"), OTHER_FILES)
    for part in Part:
        store.install_from(part, (snapshot / WEIGHTS).parents[levels_up], silent)
        assert store.has(part)
    assert embed(store) == embed(ready)
    assert (snapshot / WEIGHTS).read_bytes() == FILES[WEIGHTS]


@pytest.mark.parametrize("chosen", ["", "encoders", f"encoders/{VISION}"])
def test_another_machines_store_can_be_copied(store, ready, chosen):
    for part in Part:
        store.install_from(part, ready.folder.parent / chosen, silent)
        assert store.has(part)
    assert embed(store) == embed(ready)


@pytest.mark.parametrize(
    ("files", "part", "message"),
    [
        ({}, Part.VISION, "neither a ready image encoder nor the model.safetensors"),
        ({WEIGHTS: FILES[WEIGHTS]}, Part.TEXT, "tokenizer.json"),
        (OTHER_FILES, Part.VISION, "model.safetensors does not have the right checksum"),
        ({WEIGHTS: FILES[WEIGHTS][:-9]}, Part.VISION, "incomplete"),
        ({WEIGHTS: b""}, Part.VISION, "incomplete"),
        ({**FILES, TOKENIZER: b"{}"}, Part.TEXT, "tokenizer.json does not have the right checksum"),
    ],
)
def test_the_wrong_files_are_refused(store, tmp_path, files, part, message):
    with pytest.raises(PhototaggerError, match=message):
        store.install_from(part, write(tmp_path / "chosen", files), silent)
    assert not store.has(part)


def test_a_folder_that_is_not_there_is_named(store, tmp_path):
    with pytest.raises(PhototaggerError, match="unplugged is not a folder"):
        store.install_from(Part.VISION, tmp_path / "unplugged", silent)


def test_a_damaged_store_is_not_copied(store, ready):
    flip_a_bit(ready.folder / VISION / "encoder.weights")
    with pytest.raises(PhototaggerError, match=r"checksum of encoder\.weights"):
        store.install_from(Part.VISION, ready.folder, silent)
    assert not store.has(Part.VISION)


def test_a_store_built_from_other_weights_is_not_copied(store, ready, monkeypatch):
    monkeypatch.setitem(checkpoint.SOURCES, Part.VISION, OTHER_SOURCES[Part.VISION])
    with pytest.raises(PhototaggerError, match="checksum of the original weights"):
        store.install_from(Part.VISION, ready.folder, silent)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("encoder.weights", flip_a_bit),
        ("encoder.weights", lambda path: path.unlink()),
        ("encoder.onnx", lambda path: path.write_bytes(b"")),
        ("manifest.json", lambda path: path.write_bytes(b"\xff")),
        ("manifest.json", lambda path: path.write_text("[]")),
    ],
)
def test_a_damaged_half_is_set_aside_and_can_be_installed_again(ready, tmp_path, name, damage):
    before = embed(ready)
    damage(ready.folder / VISION / name)
    with pytest.raises(MissingEncoderError, match=f"damaged.*{name}"):
        ready.image_encoder(1)
    assert [part for part in Part if ready.has(part)] == [Part.TEXT]
    ready.install_from(Part.VISION, tmp_path / "files", silent)
    assert embed(ready) == before


def test_a_bundled_half_is_used_where_it_lies(ready, tmp_path):
    store = EncoderStore(tmp_path / "store", bundled=ready.folder)
    store.download(Part.VISION, silent)
    assert embed(store) == embed(ready)
    assert not store.folder.exists()


def test_a_damaged_bundle_is_left_alone_and_outranked(ready, tmp_path):
    before = embed(ready)
    flip_a_bit(ready.folder / VISION / "encoder.weights")
    store = EncoderStore(tmp_path / "store", bundled=ready.folder)
    with pytest.raises(MissingEncoderError, match="damaged"):
        store.image_encoder(1)
    store.install_from(Part.VISION, tmp_path / "files", silent)
    assert ready.has(Part.VISION)
    assert embed(EncoderStore(store.folder, bundled=ready.folder)) == before


def test_clearing_the_cache_is_noticed(ready):
    shutil.rmtree(ready.folder)
    assert not ready.has(Part.VISION)
