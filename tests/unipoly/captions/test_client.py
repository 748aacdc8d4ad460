import json
import logging
import threading
import time

import httpx2
import pytest

from unipoly.captions.client import Captioner
from unipoly.captions.endpoint import Endpoint
from unipoly.errors import UnipolyError

KEY = "sk-test-secret-key"
CAPTION = "This polymer is a flexible aliphatic polyether that dissolves in water and serves as an electrolyte host."


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def reply(content=CAPTION, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return httpx2.Response(200, json={"choices": [choice]})


def error(status, code=None, message="no", **headers):
    return httpx2.Response(status, json={"error": {"message": message, "code": code}}, headers=headers)


def run(respond, count=1, save=None, **settings):
    """Caption polymers "0", "1", … with ``respond(polymer, its try)`` as the server."""
    asked, saved = [], {}

    def handle(request):
        polymer = json.loads(request.content)["messages"][0]["content"]
        asked.append(polymer)
        return respond(polymer, asked.count(polymer))

    endpoint = Endpoint(base_url="http://llm.invalid/v1", first_wait=0, **settings)
    captioner = Captioner(endpoint, httpx2.Client(transport=httpx2.MockTransport(handle)))
    prompts = ((str(number), [{"role": "user", "content": str(number)}]) for number in range(count))
    return captioner.run(prompts, save or saved.__setitem__), saved, asked


def test_requests_run_concurrently_after_the_first():
    together = threading.Barrier(4, timeout=10)

    def respond(polymer, _):
        if polymer != "0":
            together.wait()
        return reply()

    outcome, saved, asked = run(respond, count=5, concurrency=4)
    assert (outcome.written, outcome.failed, len(asked)) == (5, {}, 5)
    assert set(saved.values()) == {CAPTION}


@pytest.mark.parametrize("status", [408, 429, 500, 503])
def test_rate_limits_and_server_errors_are_retried(status):
    _, saved, asked = run(lambda _, attempt: error(status) if attempt < 3 else reply())
    assert (saved, len(asked)) == ({"0": CAPTION}, 3)


def test_the_wait_that_a_server_asks_for_is_kept():
    start = time.monotonic()
    run(lambda _, attempt: error(429, **{"retry-after": "0.3"}) if attempt == 1 else reply())
    assert time.monotonic() - start >= 0.3


def test_a_lasting_server_error_costs_only_its_polymer():
    outcome, saved, asked = run(lambda polymer, _: error(500) if polymer == "1" else reply(), count=3, attempts=2)
    assert (set(saved), outcome.failed, asked.count("1")) == ({"0", "2"}, {"1": "HTTP 500: no"}, 2)


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [(401, None, "refused the API key"), (429, "insufficient_quota", "quota"), (404, None, "does not know the model")],
)
def test_a_bad_key_spent_quota_or_unknown_model_stops_at_once(status, code, message):
    outcome, saved, asked = run(lambda *_: error(status, code), count=50)
    assert message in outcome.stopped
    assert (saved, asked) == ({}, ["0"])


def test_a_server_that_is_down_stops_the_run():
    def refuse(*_):
        raise httpx2.ConnectError("refused")

    outcome, _, asked = run(refuse, count=50, attempts=2)
    assert "Could not reach" in outcome.stopped
    assert asked == ["0", "0"]


def test_a_reply_on_its_way_is_saved_when_the_quota_runs_out():
    on_its_way = threading.Event()

    def respond(polymer, _):
        if polymer == "2":
            on_its_way.wait(10)
            return error(429, "insufficient_quota")
        if polymer == "1":
            on_its_way.set()
            time.sleep(0.3)
        return reply()

    outcome, saved, _ = run(respond, count=50, concurrency=2)
    assert "quota" in outcome.stopped
    assert set(saved) == {"0", "1"}


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (lambda: reply(""), "empty reply"),
        (lambda: reply(None), "empty reply"),
        (lambda: reply(f"<think>{CAPTION}</think>"), "empty reply"),
        (lambda: httpx2.Response(200, json={"choices": []}), "empty reply"),
        (lambda: httpx2.Response(200, text="<html>Sign in</html>"), "empty reply"),
        (lambda: httpx2.Response(200, text="{", headers={"content-type": "application/json"}), "not JSON"),
        (lambda: reply(None, refusal="I cannot help."), "refused"),
        (lambda: reply(f"I'm sorry, but I cannot write that. {CAPTION}"), "refused"),
        (lambda: reply(finish_reason="content_filter"), "refused"),
        (lambda: reply(finish_reason="length"), "cut off"),
        (lambda: reply("A polymer."), "too short"),
    ],
)
def test_an_unusable_reply_is_listed_and_never_saved(response, reason):
    outcome, saved, asked = run(lambda *_: response())
    assert reason in outcome.failed["0"]
    assert (saved, asked) == ({}, ["0"])


def test_a_run_in_which_nothing_works_gives_up():
    outcome, _, asked = run(lambda *_: reply(finish_reason="length"), count=500, concurrency=1)
    assert "in a row" in outcome.stopped
    assert len(asked) == 20


def test_figures_in_a_reply_are_removed():
    _, saved, _ = run(lambda *_: reply(f"{CAPTION} It melts at 65 °C."))
    assert saved["0"] == f"{CAPTION} It melts."


def test_the_key_reaches_no_caption_message_or_log(caplog):
    responses = [reply(f"{CAPTION} {KEY}"), error(400, message=f"Bad: {KEY}"), error(401, message=KEY)]
    with caplog.at_level(logging.DEBUG):
        outcome, saved, _ = run(lambda polymer, _: responses[int(polymer)], count=3, concurrency=1)
    assert (len(saved), len(outcome.failed), bool(outcome.stopped)) == (1, 1, True)
    assert KEY not in f"{outcome} {saved} {caplog.text}"


def test_only_openai_itself_needs_a_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert Endpoint(base_url="http://127.0.0.1:8000/v1").key()
    with pytest.raises(UnipolyError, match="OPENAI_API_KEY"):
        Endpoint().key()


def test_the_address_is_checked_and_shown_without_secrets():
    assert Endpoint(base_url="https://me:pass@llm.invalid/v1?key=abc").address == "https://llm.invalid/v1"
    with pytest.raises(UnipolyError, match="URL"):
        Endpoint(base_url="localhost:8000")
