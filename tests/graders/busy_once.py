"""Runs a recipe, with the first try of each request refused: busy_once.py RECIPE ARG..."""

import email.message
import runpy
import sys
import urllib.error
import urllib.request
from typing import IO
from unittest import mock

real_urlopen = urllib.request.urlopen
refused: set[str] = set()


def busy_once(url: str, body: bytes | None) -> IO[bytes]:
    if url in refused:
        return real_urlopen(url, body)
    refused.add(url)
    raise urllib.error.HTTPError(url, 503, "busy", email.message.Message(), None)


sys.argv.pop(0)
with mock.patch("urllib.request.urlopen", busy_once):
    runpy.run_path(sys.argv[0])
