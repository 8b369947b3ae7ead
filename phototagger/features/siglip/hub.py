"""Fetching a piece of a file from the model hub. Nothing else here touches the network."""

import os
import re
import ssl
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from time import sleep
from typing import BinaryIO
from urllib.error import HTTPError, URLError
from urllib.request import HTTPSHandler, Request, build_opener

import certifi

from phototagger.domain.errors import describe
from phototagger.features.siglip.checkpoint import REPOSITORY, REVISION, Piece
from phototagger.features.siglip.errors import OfflineError

_CHUNK = 1 << 17
_TIMEOUT = 30
_PAUSES = (0, 1, 2, 4, 8)
"""Seconds before each new attempt. One that brings bytes starts the count again."""
_PASSING_REFUSALS = {408, 429, 500, 502, 503, 504}


class _BrokenOffError(Exception):
    """A failure of the connection that another attempt may get past."""


class Hub:
    """The hub that HF_ENDPOINT names, through the system's proxy, if it has one.

    `report_skipped` follows the bytes thrown away from a server that ignores Range.
    """

    def __init__(self, report_skipped: Callable[[int, int], None]) -> None:
        self._report_skipped = report_skipped
        self._endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        if not self._endpoint.lower().startswith(("https://", "http://")):
            raise OfflineError(f"HF_ENDPOINT must start with https://, but is {self._endpoint!r}.")
        # certifi serves where Python finds no certificates, as in a packaged application.
        certificates = ssl.create_default_context()
        certificates.load_verify_locations(certifi.where())
        self._opener = build_opener(HTTPSHandler(context=certificates))
        self._has_answered = False

    def fetch(self, piece: Piece, path: Path, report: Callable[[int], None]) -> None:
        """Append to `path` what it lacks of the piece. Reports how many bytes it holds."""
        with path.open("ab") as file:
            failures = 0
            while (held := file.tell()) < piece.size:
                report(held)
                try:
                    self._append(piece, file, report)
                except _BrokenOffError as error:
                    failures = failures + 1 if file.tell() == held else 0
                    if failures == len(_PAUSES) or not self._has_answered:
                        raise OfflineError(
                            f"Cannot download the encoder from {self._endpoint}: {error}."
                        ) from error
                    for _ in range(10 * _PAUSES[failures]):
                        report(file.tell())
                        sleep(0.1)
        report(piece.size)

    def _append(self, piece: Piece, file: BinaryIO, report: Callable[[int], None]) -> None:
        wanted = piece.start + file.tell()
        with self._request(piece, wanted) as response:
            position = self._first_byte(response, piece, wanted)
            while position < wanted:
                position += len(_read(response, wanted - position))
                self._report_skipped(position, wanted)
            while file.tell() < piece.size:
                file.write(_read(response, piece.size - file.tell()))
                report(file.tell())

    def _request(self, piece: Piece, start: int) -> HTTPResponse:
        url = f"{self._endpoint}/{REPOSITORY}/resolve/{REVISION}/{piece.file}"
        headers = {"Range": f"bytes={start}-{piece.end - 1}", "User-Agent": "phototagger"}
        try:
            response: HTTPResponse = self._opener.open(Request(url, None, headers), None, _TIMEOUT)
        except HTTPError as error:
            error.close()
            self._has_answered = True
            if error.code in _PASSING_REFUSALS:
                raise _BrokenOffError(f"it answers {error.code} {error.reason}") from error
            raise OfflineError(
                f"{self._endpoint} refuses the download of {piece.file}: "
                f"{error.code} {error.reason}."
            ) from error
        except URLError as error:
            reason = describe(error.reason) if isinstance(error.reason, OSError) else error.reason
            raise _BrokenOffError(reason) from error
        except (OSError, HTTPException, ValueError) as error:
            # urllib wraps the failures to connect, so a dropped line here was once open.
            self._has_answered |= isinstance(error, ConnectionError)
            raise _BrokenOffError(describe(error)) from error
        self._has_answered = True
        return response

    def _first_byte(self, response: HTTPResponse, piece: Piece, wanted: int) -> int:
        """Where in the file the response starts. A server that ignores Range starts at 0."""
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            stated = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
            if stated and int(stated[1]) <= wanted:
                return int(stated[1])
        elif response.headers.get_content_type() != "text/html" and (
            response.length is None or response.length >= piece.end
        ):
            return 0
        raise OfflineError(
            f"{self._endpoint} answers with something other than {piece.file}. "
            "This network may want you to sign in first."
        )


def _read(response: HTTPResponse, most: int) -> bytes:
    try:
        chunk = response.read(min(most, _CHUNK))
    except (OSError, HTTPException) as error:
        raise _BrokenOffError(describe(error)) from error
    if not chunk:
        raise _BrokenOffError("the connection was dropped")
    return chunk
