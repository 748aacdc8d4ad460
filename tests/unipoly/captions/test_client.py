import inspect
import json
import logging
import threading
import time
import typing
from email.utils import formatdate

import httpx2
import pytest
from openai.types.shared import chat_model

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


def sent(respond=lambda body: None, count=1, **settings):
    """The outcome of a run, and its requests. ``respond`` may give another response for a request's body."""
    requests = []

    def handle(request):
        requests.append(request)
        return respond(json.loads(request.content)) or reply()

    captioner = Captioner(Endpoint(first_wait=0, **settings), httpx2.Client(transport=httpx2.MockTransport(handle)))
    return captioner.run(((str(number), []) for number in range(count)), lambda *_: None), requests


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


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        (lambda: {"retry-after": "7"}, 7),
        (lambda: {"retry-after": "2.5"}, 2.5),
        (lambda: {"retry-after-ms": "12500", "retry-after": "20"}, 12.5),
        (lambda: {"retry-after": formatdate(time.time() + 30.5, usegmt=True)}, 30),
        (lambda: {"retry-after": time.asctime(time.gmtime(time.time() + 30.5))}, 30),
        (lambda: {"retry-after": formatdate(0, usegmt=True)}, 0),
        (lambda: {"retry-after": "86400"}, 60),
        (lambda: {"retry-after": "soon", "retry-after-ms": "nan"}, 0),
    ],
)
def test_the_wait_that_a_server_asks_for_is_kept(headers, seconds, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.sleep_using_event", lambda _: waits.append)
    run(lambda _, attempt: error(429, **headers()) if attempt == 1 else reply())
    assert waits == [pytest.approx(seconds, abs=1.5 if seconds == 30 else 0)]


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


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (404, "model_not_found", "The model `old` has been deprecated."),
        (410, None, "Gone"),
        (400, "model_decommissioned", "See our list."),
        (400, None, "The model old-1.5 is no longer served."),
    ],
)
def test_a_retired_model_stops_the_run_and_names_the_fix(status, code, message):
    outcome, requests = sent(lambda _: error(status, code, message), count=50, model="old")
    assert len(requests) == 1
    assert all(part in outcome.stopped for part in ("'old'", "retired", message, "--llm", Endpoint.model))


def test_a_403_gives_the_servers_reason_and_moderation_costs_one_polymer():
    outcome, _, asked = run(lambda *_: error(403, message="Region not supported"), count=50)
    assert ("Region not supported" in outcome.stopped, "--llm" in outcome.stopped, asked) == (True, True, ["0"])
    outcome, saved, _ = run(lambda polymer, _: error(403, message="Input flagged") if polymer == "0" else reply(), 3)
    assert (outcome.stopped, set(outcome.failed), set(saved)) == (None, {"0"}, {"1", "2"})


def test_the_default_model_is_in_the_clients_list_with_no_shutdown_date():
    assert Endpoint.model in typing.get_args(chat_model.ChatModel)
    assert f'"{Endpoint.model}"' not in inspect.getsource(chat_model).partition("Deprecated values")[2]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"max_completion_tokens": 1024, "store": False, "reasoning_effort": "none"}),
        ({"model": "other"}, {"max_completion_tokens": 1024, "store": False}),
        ({"model": "local", "base_url": "http://llm.invalid/v1"}, {"max_completion_tokens": 1024, "max_tokens": 1024}),
    ],
)
def test_a_request_suits_its_endpoint_and_model(settings, expected):
    _, (request,) = sent(**settings)
    assert json.loads(request.content) == {"model": settings.get("model", Endpoint.model), "messages": [], **expected}


@pytest.mark.parametrize("refused", ["max_tokens", "max_completion_tokens", "reasoning_effort"])
def test_a_setting_that_a_server_refuses_is_dropped_once(refused):
    complaint = error(400, message=f"'{refused}' is not supported. Use 'max_completion_tokens' or 'max_tokens'.")
    outcome, requests = sent(lambda body: refused in body and complaint, count=3, base_url="http://llm.invalid/v1")
    assert (outcome.written, len(requests)) == (3, 4)


def test_the_last_token_limit_is_never_dropped():
    outcome, requests = sent(lambda _: error(400, message="max_completion_tokens is too large"))
    assert ("too large" in outcome.failed["0"], len(requests)) == (True, 1)


@pytest.mark.parametrize("path", ["/v1", "/v1/"])
def test_a_query_in_the_base_url_is_sent_and_its_secret_never_shown(path):
    query = "?api-version=2026-01-01&key=a%2Bsecret-value"
    outcome, (request,) = sent(
        lambda _: error(400, message="Bad a+secret-value"), base_url=f"http://llm.invalid{path}{query}"
    )
    assert str(request.url) == f"http://llm.invalid/v1/chat/completions{query}"
    assert outcome.failed == {"0": "HTTP 400: Bad [key]"}


@pytest.mark.parametrize(
    "content",
    [
        "<think>Let me\nsee.</think>\n\n{}",
        "Let me see.</think>{}",
        "{}<think>Was that right",
        "<THINKING>Let me see.</Thinking> {}",
        "<reasoning>One.</reasoning><thought>Two <think> tags.</thought><answer>{}</answer>",
        "<seed:think>Let me see.</seed:think>{}",
        "[THINK]Let me see.[/THINK]{}",
        "◁think▷Let me see.◁/think▷{}",
        "<|begin_of_thought|>Let me see.<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
        "<|channel|>analysis<|message|>Let me see.<|end|><|start|>assistant<|channel|>final<|message|>{}",
    ],
)
def test_thinking_is_never_part_of_a_caption(content):
    assert run(lambda *_: reply(content.format(CAPTION)))[1] == {"0": CAPTION}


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
        (lambda: reply(f"<Think>{CAPTION}"), "empty reply"),
        (lambda: reply(f"{CAPTION}</think>"), "empty reply"),
        (lambda: reply(finish_reason="error"), "ended the reply with 'error'"),
        (lambda: reply(finish_reason="abort"), "ended the reply with 'abort'"),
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
