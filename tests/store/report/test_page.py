"""The report and the pages of hits, used in a real browser."""

import csv
import random
import re

import pytest
from rdkit import Chem

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.parsing import find_ends, parse_unit, strip_labels
from unipoly.chem.splice import recut, repeat
from unipoly.library.polymers import all_polymers
from unipoly_store.pictures import save_picture

expect = pytest.importorskip("playwright.sync_api").expect

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
VIEW = "[mapChart.x.low, mapChart.x.span]"
PIXEL = """title => {
    const row = polymers.title.indexOf(title), box = mapChart.canvas.getBoundingClientRect();
    return [box.left + mapChart.x.pixel(polymers.x[row]), box.top + mapChart.y.pixel(polymers.y[row])];
}"""
MATCHED = """([units, typed]) => {
    const chains = units.map(readChain);
    return typed.map(readChain).map((chain) => units.filter((_, place) => sameChain(chain, chains[place])));
}"""
PLOTTED = "id => [...chartOf.get(byId(id)).pixels()].map(([point]) => point)"


def card_title(page):
    return page.locator("#panel h2")


def test_the_finder_is_truthful(lab, visit):
    page = visit(lab.page)
    for typed, name in [
        ("*CC(*)c1ccccc1", "Polystyrene"),
        ("*CC(*)C1CCCCC1", "Poly(vinylcyclohexane)"),
        ("C1=CC=CC=C1C([*])CC(c1ccccc1)C[*]", "Polystyrene"),
        ("twin", "Twin"),
        ("[Th]CC(c1ccccc1)[Lr]", "Polystyrene"),
        ("*CC(*)(C)C(=O)OC", "Poly(methyl methacrylate)"),
        ("poly(propylene)", "Polypropylene"),
        ("*CC* 80 mol% + *CC(*)OC(C)=O 20 mol%", re.compile("80 mol%")),
        (lab.markup, "Polystyrene"),
    ]:
        page.fill("#find", typed)
        expect(card_title(page)).to_have_text(name)
    for typed, account in [
        ("*CC(*)c1ccccc1I", "has that chain, in any cut or spelling"),
        ("*CC(*)c1ccccc", "cannot read that"),
        ("*CC(*)c1ccccc1 70 mol% + MMA", "mixes those units"),
        ("*CC*.*CC(*)OC(C)=O", "cannot read that"),
        ("*CC\\C=C/*", "stereochemistry is not compared"),
        ("C=Cc1ccccc1", "mark its ends with *"),
        ("*C(OC(C)=O)C* 1 mol% + *CCCC* 99 mol%", "shares and kind are not compared"),
    ]:
        page.fill("#find", typed)
        expect(page.locator("#matches")).to_contain_text(account)
        expect(card_title(page)).to_have_count(0)


def respelled(smiles, chance):
    """The same chain with a random repeat, cut and atom order, Kekulé or aromatic, with or without its hydrogens."""
    mol, ends = parse_unit(smiles, marked=False)
    if len(ends) == 2:
        mol = repeat(mol, ends, chance.randint(2, 3), False) if chance.random() < 0.5 else mol
        path = Chem.GetShortestPath(mol, *find_ends(mol))
        bonds = {place: mol.GetBondBetweenAtoms(path[place], path[place + 1]) for place in range(1, len(path) - 2)}
        cuts = [place for place, bond in bonds.items() if not bond.IsInRing() and bond.GetBondTypeAsDouble() == 1]
        mol = recut(mol, path, chance.choice(cuts), False) if cuts else mol
    mol = Chem.MolFromSmiles(strip_labels(Chem.MolToSmiles(mol)))
    mol = Chem.AddHs(mol) if chance.random() < 0.2 else mol
    mol = Chem.RenumberAtoms(mol, chance.sample(range(mol.GetNumAtoms()), mol.GetNumAtoms()))
    styles = {name: chance.random() < 0.35 for name in ("kekuleSmiles", "allBondsExplicit", "allHsExplicit")}
    return Chem.MolToSmiles(mol, canonical=False, **styles)


def test_the_page_tells_chains_apart_as_rdkit_does(lab, visit):
    look_alikes = ["*CC(C)C(C)C*", "*C1CC(*)C1", "*C1CCC1*", "*CC(*)C1CCC1", "*C1CCC(*)CC1", "*C1CC1C1CC1*", "*CCOCO*"]
    written = [*(polymer.smiles for polymer in all_polymers()), *look_alikes]
    units = sorted({canonical_smiles(re.sub(r"[@/\\]", "", smiles)) for smiles in written})
    chance = random.Random(0)
    found = visit(lab.sampled).evaluate(MATCHED, [units, [respelled(unit, chance) for unit in units]])
    assert len(units) > 300
    assert found == [[unit] for unit in units]


def test_a_conflict_leads_to_its_values_and_users_text_stays_text(lab, visit):
    page = visit(lab.page)
    conflict = page.locator("#conflicts tr", has_text="samples disagree")
    expect(conflict.locator("li")).to_have_text(
        [
            f"tg 107 °C method {lab.markup} odd.csv, row 3",
            f"tg 227 °C method {lab.markup} odd.csv, row 2 · reference: {lab.markup}",
        ]
    )
    conflict.get_by_role("button", name="Polystyrene").click()
    expect(page.locator("#panel")).to_contain_text(lab.markup)
    expect(page.locator("#panel > .structure svg")).to_be_visible()
    expect(page.locator("#rejects code")).to_have_text(lab.markup)
    assert page.locator("img").count() == 0


def test_celsius_holds_throughout_and_differences_take_no_offset(lab, visit):
    page = visit(lab.page)
    page.select_option("#series-group", "modulus against temperature")
    assert sorted(point["x"] for point in page.evaluate(PLOTTED, "series-chart")) == [20, 40, 60]
    for typed in ("PP", "PS"):
        page.fill("#find", typed)
        expect(page.locator("#panel")).to_contain_text(f"also called{typed}")
        page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; each.ontoggle(); })")
        labels = page.evaluate("[...document.querySelectorAll('canvas')].map((each) => each.ariaLabel).join()")
        assert not re.search(r"\d\sK\b|\(K\)", page.inner_text("body") + labels)
    expect(page.locator("#panel summary", has_text="tg_shift")).to_have_text("tg_shift5 °C")
    cluster = next(score for score in lab.scores.to_pylist() if score["split"] == "cluster")
    cells = page.locator("#heads tr", has_text="whole clusters").locator("td")
    errors = [f"{cluster[name]:.3g}" for name in ("mae", "rmse")]
    expect(cells.nth(3)).to_have_text(f"{errors[0]} °C")
    expect(cells.nth(5)).to_have_text(f"{cluster['coverage']:.0%}")
    for section in ("#heads", "#conflicts"):
        expect(page.locator(section)).to_contain_text("tg of Mistyped is 1627 °C (odd.csv, row 7)")
    page.uncheck("#celsius")
    expect(cells.nth(4)).to_have_text(f"{errors[1]} K")
    expect(page.locator("#conflicts")).to_contain_text("tg 380.1 K")


def test_filters_are_shared_and_what_they_keep_is_downloaded(lab, visit):
    page = visit(lab.page)

    def download():
        with page.expect_download() as waiting:
            page.click("#download")
        with waiting.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    assert '\'=1+1,"x"' in [row["name"] for row in download()]
    page.select_option("#class", "polyester")
    page.select_option("#kind", "homopolymer")
    page.select_option("#range", index=1)
    page.get_by_label("min tg (°C)").fill("50")
    query = "FROM polymers JOIN properties USING (polymer_id) WHERE 'polyester' IN polymer_classes AND tg >= 323.15"
    wanted = {row["polymer_id"]: row for row in lab.store.sql(query).to_pylist()}
    assert len(wanted) > 2
    assert {row["polymer_id"]: float(row["tg (°C)"]) for row in download()} == pytest.approx(
        {polymer_id: row["tg"] - 273.15 for polymer_id, row in wanted.items()}
    )
    page.select_option("#y-property", index=1)
    page.uncheck("#celsius")
    expect(page.get_by_label("min tg (K)")).to_have_value("323.15")
    assert len(page.evaluate(PLOTTED, "map")) == len(wanted)
    pairs = sorted((point["x"], point["y"]) for point in page.evaluate(PLOTTED, "pairs"))
    assert pairs == sorted((row["tg"], row["tm"]) for row in wanted.values() if row["tm"])


def test_the_map_answers_to_the_mouse_and_the_keyboard(lab, visit):
    page = visit(lab.page)
    (low, span), (x, y) = page.evaluate(VIEW), page.evaluate(PIXEL, "Polystyrene")
    page.mouse.move(x, y)
    expect(page.locator("#tooltip .name")).to_have_text("Polystyrene")
    page.mouse.down()
    page.mouse.move(x + 20, y - 15, steps=3)
    page.mouse.up()
    page.mouse.wheel(0, -100)
    page.wait_for_timeout(100)
    assert page.evaluate(VIEW)[1] < 0.9 * span
    assert page.evaluate(PIXEL, "Polystyrene") == pytest.approx([x + 20, y - 15], abs=1)
    page.mouse.click(x + 20, y - 15)
    expect(card_title(page)).to_have_text("Polystyrene")
    page.get_by_text("Zoom to them").click()
    page.keyboard.press("Escape")
    page.locator("#map canvas").press("Enter")
    expect(card_title(page)).to_have_text("Polystyrene")
    page.keyboard.press("0")
    page.keyboard.press("ArrowRight")
    assert page.evaluate(VIEW)[0] > low
    assert page.evaluate(VIEW)[1] == pytest.approx(span)

    x, y = page.evaluate(PIXEL, "Polystyrene")
    page.keyboard.down("Shift")
    page.mouse.move(x - 25, y - 25)
    page.mouse.down()
    page.mouse.move(x + 25, y + 25)
    page.mouse.up()
    kept = page.evaluate("keptRows.map((row) => polymers.title[row])")
    assert "Polystyrene" in kept
    assert len(kept) < 40


def test_a_property_that_spans_decades_gets_a_log_scale_of_colour(lab, visit):
    page = visit(lab.page)

    def commonest_share():
        colours = [each for each in page.evaluate("colourOfRow") if each.startswith("rgb")]
        return max(map(colours.count, colours)) / len(colours)

    page.get_by_label("Colour the map by resistivity").click()
    expect(page.locator("#legend")).to_contain_text("log scale")
    logarithmic = commonest_share()
    page.uncheck("#colour-log")
    assert logarithmic < 0.35 < commonest_share()


def test_a_phone_reads_and_touches_the_report(lab, visit):
    page = visit(lab.page, phone=True)
    touch = page.context.new_cdp_session(page)

    def swipe(*steps):
        for kind, points in zip(("touchStart", "touchMove", "touchMove", "touchEnd"), (*steps, []), strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    (low, span), y = page.evaluate(VIEW), page.locator("#map").bounding_box()["y"] + 150
    swipe([(100, y)], [(130, y)], [(160, y)])
    assert page.evaluate(VIEW)[0] < low
    swipe([(150, y), (200, y)], [(130, y), (220, y)], [(100, y), (250, y)])
    assert page.evaluate(VIEW)[1] < span / 2
    page.locator("#map").get_by_label("Reset the view").tap()
    page.touchscreen.tap(*page.evaluate(PIXEL, "Polystyrene"))
    expect(card_title(page)).to_be_in_viewport()
    page.select_option("#range", index=1)
    assert page.evaluate(f"[innerWidth, {OVERFLOW}]") == [360, 0]


def test_a_phone_reads_the_pages_of_search_and_show(lab, visit, tmp_path):
    for name, table in (("hits.html", lab.store.search(name="PS")), ("one.html", lab.store.show("PS"))):
        save_picture(table, tmp_path / name)
        page = visit(tmp_path / name, phone=True, ready="svg")
        assert page.evaluate(f"[innerWidth, {OVERFLOW}]") == [360, 0]
    expect(page.locator("li", has_text="odd.csv, row 2").first).to_contain_text(f"tg: 500.1 K, method {lab.markup}")


@pytest.mark.parametrize("phone", [False, True])
def test_a_sample_and_a_stale_head_are_said_to_be_so(lab, visit, phone):
    page = visit(lab.sampled, phone)
    expect(page.locator("#explore .warning")).to_contain_text("a sample of 30")
    expect(page.locator("#heads .warning")).to_contain_text(["Stale: the labels changed", "No skill"])
    expect(page.locator("#heads article").last).to_contain_text("It learned on a log scale")
    page.select_option("#series-group", "tg against composition")
    expect(page.locator("#series-note")).to_contain_text("There is no curve. The head is stale")
    page.fill("#find", "*CC(*)CCCCCCCCCCC")
    expect(page.locator("#matches")).to_contain_text("of the 30 on this page")
    page.fill("#find", page.evaluate("polymers.id[0]"))
    expect(page.locator("#panel")).to_contain_text("Left out, as the head is stale: tg")
    expect(page.locator("#panel .predicted")).to_contain_text(re.compile("^noise.*no skill$"))
    assert page.evaluate(OVERFLOW) == 0


def test_a_store_of_one_bare_polymer_has_a_page(empty_store, write_csv, visit, tmp_path, cli):
    empty_store.ingest(write_csv("one.csv", "smiles\n*CCO*\n"), workers=1)
    assert cli("report", "--output", tmp_path / "one.html", store=empty_store).exit_code == 0
    page = visit(tmp_path / "one.html")
    page.fill("#find", "PEO")
    expect(page.locator("#panel")).to_contain_text("name fromthe model-compiled library")
