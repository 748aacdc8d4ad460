import base64
import gzip
import json
import re

import pytest

from unipoly.errors import UnipolyError

NAME = "</script><b>PS</b>"


def data_of(path):
    page = path.read_text(encoding="utf-8")
    assert NAME not in page
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1])


def test_the_report_has_every_section(own_store, write_csv, tmp_path):
    own_store.ingest(write_csv("more.csv", f"smiles,name,Tg (K)\n*CC(*)c1ccccc1,{NAME},500\n{NAME},bad,1\n"))
    own_store.train("td", head="gp", cv=2, compare=False)
    data = data_of(own_store.report(tmp_path / "report.html"))

    points = data["polymers"]
    assert len(points) == len(json.loads(gzip.decompress(base64.b64decode(data["structures"]))))
    (styrene,) = (point for point in points if NAME in point["names"])
    nearest = own_store.search("*CC(*)c1ccccc1", k=4).to_pylist()[1:]
    assert [points[place]["polymer_id"] for place, _ in styrene["neighbours"][:3]] == [h["polymer_id"] for h in nearest]
    assert styrene["neighbours"][0][1] == pytest.approx(nearest[0]["similarity"], abs=1e-3)

    counts = {entry["name"]: sum(entry["counts"]) for entry in data["properties"]}
    (head,) = data["heads"]
    assert len(head["parity"]["value"]) == head["n"] == counts["td"]
    assert sum(head["weights"].values()) == pytest.approx(1)
    assert "samples disagree" in [row[0] for row in data["conflicts"]["rows"]]
    assert [row[2] for row in data["rejects"]["rows"]] == [NAME]


@pytest.mark.parametrize("sample", [1, 2, 20])
def test_a_sample_holds_measured_polymers_and_the_rest_still_counts_all(example_store, tmp_path, sample, cli):
    assert cli("report", "--output", tmp_path / "r.html", "--sample", sample, store=example_store).exit_code == 0
    data = data_of(tmp_path / "r.html")
    assert [bool(point["values"]) for point in data["polymers"]] == [True] * sample
    assert data["summary"]["polymers"] > data["properties"][0]["n"] > 100


def test_a_name_that_is_not_a_page_is_refused(example_store, tmp_path):
    with pytest.raises(UnipolyError, match="html"):
        example_store.report(tmp_path / "data.csv")
