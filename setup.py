"""The part of the build that pyproject.toml cannot state."""

from pathlib import Path

from setuptools import Extension, find_packages, setup

CORE = Path("phototagger/kernels/c")

setup(
    # find_packages cannot see a folder that is installed under another name.
    packages=[*find_packages(include=["phototagger*"]), "phototagger.resources"],
    package_dir={"phototagger.resources": "resources"},
    package_data={"phototagger": ["py.typed", "*/*.pyi"], "phototagger.resources": ["**/*"]},
    ext_modules=[
        Extension(
            "phototagger.kernels._core",
            sources=sorted(path.as_posix() for path in CORE.glob("*.c")),
            depends=sorted(path.as_posix() for path in CORE.glob("*.h")),
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
