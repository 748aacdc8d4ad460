import io
import json
import os
import subprocess
import sys

import pytest

from unipoly_store.cli.output.streams import prepare_streams

TEXT = "°C Ω·cm 聚苯乙烯"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CP1252 = {"PYTHONIOENCODING": "cp1252"}


def run(environment, *arguments, stdin=b""):
    command = [sys.executable, "-m", "unipoly_store.cli", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, input=stdin, capture_output=True, check=False)


def test_json_in_an_ascii_locale_loses_no_character(example_store):
    result = run(ASCII, "sql", f"SELECT '{TEXT}' AS text", "--format", "json", "--store", example_store.path)
    assert json.loads(result.stdout) == [{"text": TEXT}]


def test_csv_in_a_cp1252_pipe_loses_no_character(example_store):
    query = f"SELECT '{TEXT}' AS text".encode()
    result = run(CP1252, "sql", "-", "--format", "csv", "--store", example_store.path, stdin=query)
    assert result.stdout.decode().splitlines() == ["text", TEXT]


@pytest.mark.parametrize("environment", [ASCII, CP1252], ids=["ascii", "cp1252"])
def test_help_and_errors_print(environment):
    assert "°C" in run(environment, "predict", "--help").stdout.decode()
    assert "Ω" in run(environment, "Ω").stderr.decode()


def test_a_terminal_keeps_its_encoding_and_escapes_the_rest(monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    screen = Terminal()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(screen, "latin-1", write_through=True))
    monkeypatch.setattr(sys, "stderr", None)
    prepare_streams()
    sys.stdout.write("°Ω")
    assert screen.getvalue() == b"\xb0\\u03a9"
