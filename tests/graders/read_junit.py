"""Checks the report of a program that printed markup and control bytes: read_junit.py FILE"""

import sys

from junitparser import Failure, JUnitXml

cases = [case for suite in JUnitXml.fromfile(sys.argv[1]) for case in suite]
assert [case.name for case in cases] == ["0001-sample-1", "0002-sample-2"]
for case in cases:
    [failure] = case.result
    assert isinstance(failure, Failure) and failure.type == "wrong_answer"
    assert r"<&\u{1}" in failure.message and r"<&\u{1}" in case.system_err
