import json
import logging

import httpx2
import pytest

from unipoly.captions.endpoint import Endpoint
from unipoly.errors import UnipolyError
from unipoly_store.captioning.llm import FORMER_SOURCE

KEY = "sk-test-secret-key"
REPLY = "This language model says that the polymer is a remarkable material with many uses in coatings and in films."
THREE = "name IN ('Polystyrene', 'Polyethylene', 'Polypropylene')"


class Server:
    """A mock endpoint. ``respond`` may give another response for a request's body."""

    def __init__(self, respond=lambda body: None):
        self.bodies, self.respond = [], respond

    def __call__(self, request):
        self.bodies.append(request.content.decode())
        choice = {"finish_reason": "stop", "message": {"content": REPLY}}
        return self.respond(self.bodies[-1]) or httpx2.Response(200, json={"choices": [choice]})

    def options(self):
        client = httpx2.Client(transport=httpx2.MockTransport(self))
        return {"base_url": "http://llm.invalid/v1", "llm": "mock", "concurrency": 1, "http_client": client}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://llm.invalid/v1")


def polystyrene(store):
    query = "FROM polymers JOIN embeddings USING (polymer_id) WHERE smiles = '*CC(*)c1ccccc1'"
    return store.sql(query).to_pylist()[0]


def test_a_new_caption_refreshes_only_the_vectors_that_read_it(own_store, caplog):
    before, server = polystyrene(own_store), Server()
    with caplog.at_level(logging.INFO):
        summary = own_store.caption("openai", where=THREE, **server.options())
    after = polystyrene(own_store)
    assert (summary.requests, summary.changed, len(server.bodies)) == (3, 3, 3)
    assert "3 requests to mock at http://llm.invalid/v1: about" in caplog.text
    assert (after["caption"], after["caption_source"]) == (REPLY, "openai:mock:v1")
    assert {name for name in before if before[name] != after[name]} == {
        "caption",
        "caption_source",
        "fused",
        "text_vec",
    }
    assert not any(KEY.encode() in file.read_bytes() for file in own_store.path.rglob("*") if file.is_file())

    own_store.caption(where=THREE)
    assert polystyrene(own_store)["caption"] == REPLY
    own_store.caption(where=THREE, overwrite=True)
    assert polystyrene(own_store)["caption"] == before["caption"]
    assert own_store.caption("openai", where=THREE, **server.options()).changed == 3
    assert len(server.bodies) == 3


def test_captions_from_the_former_default_model_are_not_paid_for_again(own_store):
    server = Server()
    default = server.options() | {"llm": Endpoint.model}
    own_store.caption("openai", where=THREE, **server.options() | {"llm": "gpt-4o-mini"})
    assert own_store.caption("openai", where=THREE, **default).selected == 0
    assert own_store.caption("openai", where=THREE, overwrite=True, dry_run=True, **default).requests == 3

    own_store.caption(where=THREE, overwrite=True)
    assert own_store.caption("openai", where=THREE, dry_run=True, **server.options()).requests == 3
    assert own_store.caption("openai", where=THREE, **default).requests == 0
    assert (polystyrene(own_store)["caption"], polystyrene(own_store)["caption_source"]) == (REPLY, FORMER_SOURCE)
    assert len(server.bodies) == 3


def test_a_key_alone_or_a_dry_run_sends_nothing(own_store):
    server = Server()
    assert own_store.caption(where=THREE, **server.options()).changed == 0
    summary = own_store.caption("openai", dry_run=True, limit=10, **server.options())
    assert (summary.requests, summary.changed, server.bodies) == (10, 0, [])
    assert 7000 < summary.estimated_tokens < 12_000


def test_failures_are_listed_and_a_rerun_asks_only_for_them(own_store):
    server = Server(lambda body: httpx2.Response(200, json={"choices": []}) if "Polypropylene" in body else None)
    summary = own_store.caption("openai", where=THREE, **server.options())
    assert [(row["name"], row["reason"]) for row in summary.failed] == [("Polypropylene", "empty reply")]
    again = Server()
    assert own_store.caption("openai", where=THREE, **again.options()).changed == 1
    assert ["Polypropylene" in body for body in again.bodies] == [True]


def test_a_spent_quota_stops_the_run_and_keeps_what_arrived(own_store):
    spent = httpx2.Response(429, json={"error": {"code": "insufficient_quota"}})
    server = Server(lambda _: spent if len(server.bodies) > 1 else None)
    with pytest.raises(UnipolyError, match=r"quota.*1 of 3 captions were stored"):
        own_store.caption("openai", where=THREE, **server.options())


def test_an_interrupted_run_is_not_paid_for_twice(own_store):
    def interrupt(_):
        if len(first.bodies) == 3:
            raise KeyboardInterrupt

    first, second = Server(interrupt), Server()
    with pytest.raises(KeyboardInterrupt):
        own_store.caption("openai", where=THREE, **first.options())
    with (own_store.path / "llm_captions.journal").open("a") as journal:
        journal.write('{"polymer_id": "cut sh')
    assert own_store.caption("openai", where=THREE, **second.options()).changed == 3
    assert len(second.bodies) == 1


def test_no_measured_value_is_in_any_request(own_store, write_csv):
    file = write_csv(
        "lab.csv",
        """
        smiles,name,polymer class,synthesis,notes,Tg (°C),density (g/cm3),Tm (K),caption
        *CC(*)CCCCCCC,sample-87 (mp 471.3 K),glassy below 360.15,stirred; density 1.2345,Tg is 87,87,1.2345,471.3,
        *CC(*)CCCCCCCC,grade 73,,annealed near 73,,73,0.9876,,
        """,
    )
    server = Server()
    own_store.ingest(file, captions="openai", caption_options=server.options())
    sent = " ".join(server.bodies)
    assert len(server.bodies) == 2
    assert "sample" in sent
    assert "stirred" in sent
    assert [value for value in ("87", "360", "471", "2345", "73", "346", "9876") if value in sent] == []


def test_own_captions_come_from_json_and_their_figures_are_not_embedded(own_store, tmp_path, cli):
    file = tmp_path / "captions.json"
    file.write_text(json.dumps({"*C(c1ccccc1)C*": "It softens at 100 °C.", "*CCCCCCCCCCCCCS*": "Not stored."}))
    result = cli("caption", "--file", file, "--format", "json", store=own_store)
    (summary,) = json.loads(result.stdout)
    assert (summary["changed"], len(summary["failed"])) == (1, 1)
    first = polystyrene(own_store)
    assert (first["caption"], first["caption_source"]) == ("It softens at 100 °C.", "user")

    file.write_text(json.dumps({"*CC(*)c1ccccc1": "It softens at 300 °C."}))
    own_store.caption(file=file)
    assert polystyrene(own_store)["text_vec"] == pytest.approx(first["text_vec"], abs=1e-5)
    assert own_store.caption("openai", where=THREE, dry_run=True).requests == 2


def test_a_new_caption_makes_heads_that_read_text_stale(own_store):
    own_store.train("td", head="gp", features="text_vec", cv=2, compare=False)
    own_store.caption("openai", where=THREE, **Server().options())
    assert [head["stale"] for head in own_store.info()["heads"][0].as_py()] == ["the captions changed"]
