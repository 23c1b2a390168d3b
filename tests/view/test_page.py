"""The page, in a real browser."""

from dataclasses import replace

import pytest

from tests.view.chromium import chromium
from tests.view.grammars import AWKWARD, PLAIN, chain, random_corpus, random_grammar
from ull_graph.grammar.model import Grammar
from ull_graph.view.page import page
from ull_graph.view.tree import CategoryTree

expect = pytest.importorskip("playwright.sync_api").expect

CORPUS = random_corpus(0, PLAIN + AWKWARD, 400)
GRAMMAR = random_grammar(CORPUS, 6, name="</title><b>mine")
HOME = {member.word: category for category in GRAMMAR.leaves for member in category.members}


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1200, "height": 700})
        tab.faults = []
        tab.on("pageerror", lambda error: tab.faults.append(error))
        tab.on("console", lambda message: tab.faults.append(message.text))
        tab.on("dialog", lambda dialog: (tab.faults.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda request: request.url.startswith("file:") or tab.faults.append(request.url))
        yield tab


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page. A script error, a dialog or a request to the network fails the test."""

    def run(html, address=""):
        (tmp_path / "tree.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "tree.html").as_uri() + address)
        return tab

    tab.faults.clear()
    yield run
    assert tab.faults == []


def search(tab, text):
    tab.fill("#search", text)
    tab.keyboard.press("Enter")


def test_search_shows_a_words_category_words_rule_and_example(show):
    tab, category = show(page(GRAMMAR, CORPUS)), HOME["day"]
    search(tab, "DAY")
    expect(tab.locator(".row[aria-selected=true] .badge")).to_have_text(category.name)
    expect(tab.locator(".words bdi")).to_have_text([member.word for member in category.members])
    expect(tab.locator(".examples figure").first.locator("rect + text")).to_have_text("day")
    lines = tab.locator(".disjuncts .line")
    assert [line.get_attribute("title") for line in lines.all()] == list(category.rule.disjuncts[:8])
    expect(lines.locator(".cost")).to_have_text([f"{cost:.2f}" for cost in category.rule.costs[:8]])
    lines.first.locator(".opener").click()
    names = sorted(connector[:-1] for connector in category.rule.disjuncts[0].split(" & "))
    assert sorted(lines.first.locator(".arc.own text").all_text_contents()) == names


def test_a_connector_names_its_partners_and_filters_the_rule(show):
    tab, category = show(page(GRAMMAR, CORPUS), "#word=day"), HOME["day"]
    link = tab.locator(".columns > div").last.locator(".link").first
    connector = link.locator("code").text_content()
    (link_type,) = (link_type for link_type in GRAMMAR.link_types if link_type.name + "+" == connector)
    expect(link.locator(".partner .badge")).to_have_text(link_type.pairs[0][1])
    expect(link.locator(".partner small")).to_have_text(str(link_type.count))
    link.locator("code").click()
    having = [disjunct for disjunct in category.rule.disjuncts if connector in disjunct.split(" & ")]
    assert [line.get_attribute("title") for line in tab.locator(".disjuncts .line").all()] == having[:8]


def test_awkward_words_stay_text_and_can_be_found(show):
    tab = show(page(GRAMMAR, CORPUS))
    expect(tab.locator("#home h1")).to_have_text(GRAMMAR.name)
    for word in AWKWARD:
        search(tab, word)
        expect(tab.locator(".words .found bdi")).to_have_text(word)
    assert tab.locator("img, b").count() == 0
    tab.go_back()
    expect(tab.locator(".words .found bdi")).to_have_text(AWKWARD[-2])
    tab.fill("#search", "absent")
    expect(tab.locator("#matches")).to_contain_text("No such word")


def test_branches_fold_and_unfold_by_mouse_and_keyboard(show):
    tab = show(page(GRAMMAR))
    rows = tab.locator(".row")
    expect(rows).to_have_count(7)
    tab.locator(".fork").first.click()
    expect(rows).to_have_count(2)
    expect(tab.locator(".facts")).to_contain_text("6 categories")
    tab.locator("#tree").press("ArrowRight")
    expect(rows).to_have_count(7)
    tab.locator("#tree").press("ArrowDown")
    expect(rows.first).to_have_attribute("aria-selected", "true")


def test_a_very_deep_tree_draws_only_the_rows_in_sight(show):
    tab = show(page(chain(3000), word="w0"))
    expect(tab.locator(".row[aria-selected=true]")).to_be_in_viewport()
    expect(tab.locator(".row[aria-selected=true] mark")).to_have_text("w0")
    assert tab.locator(".row").count() < 50


def test_grammars_with_no_tree_or_no_category(show):
    flat = replace(GRAMMAR, categories=tuple(replace(c, parent=None) for c in GRAMMAR.categories if c.rule))
    expect(show(page(flat)).locator(".card")).to_have_count(6)
    expect(show(page(Grammar((), ()))).locator("article h1")).to_have_text("0 word categories")


def test_works_inside_a_notebook_cell(show):
    frame = show("<!doctype html>" + CategoryTree(GRAMMAR, word="day")._repr_html_()).frame_locator("iframe")
    expect(frame.locator(".words .found bdi")).to_have_text("day")
    frame.locator(".path a").first.click()
    expect(frame.locator(".facts")).to_contain_text("6 categories")


def test_the_same_grammar_gives_the_same_bytes():
    assert page(GRAMMAR, CORPUS) == page(random_grammar(CORPUS, 6, name=GRAMMAR.name), CORPUS)
