import pytest

DICTIONARY = """
LEFT-WALL: W+;
the a: D+;
cat dog park: {D-} & {M+} & (S+ or O- or J-);
sees: S- & W- & O+ & {[V+]0.5};
in: (M- or V-) & J+;
"""
SENTENCE = "The cat sees a dog in the park"
REFERENCE = "the cat sees a dog\n1 the 2 cat\n2 cat 3 sees\n3 sees 5 dog\n4 a 5 dog\n\ncat the\n1 cat 2 the\n"


@pytest.fixture
def dictionary(tmp_path):
    (path := tmp_path / "small.dict").write_text(DICTIONARY)
    return path


def test_a_pipe_gets_ull_with_the_tokens_as_written(command, dictionary):
    written = command("parse", "-", "--dict", dictionary, "--pretokenized", stdin="Cat sees zebra DOG\nzebra\n").stdout
    assert written == "Cat sees zebra DOG\n0 ###LEFT-WALL### 2 sees\n1 Cat 2 sees\n2 sees 4 DOG\n\nzebra\n\n"


def test_best_linkages_come_cheapest_first_with_probabilities(command, dictionary):
    first, second = command("parse", "-", "--dict", dictionary, "--best", "5", "--json", stdin=SENTENCE).json()
    assert (first["cost"], second["cost"]) == (0, 0.5)
    assert first["probabilities"][first["labels"].index("M")] == pytest.approx(0.6225, abs=1e-4)
    assert second["links"][second["labels"].index("V")] == [3, 6]
    assert (
        "Sentence 1, linkage 2: cost 0.50"
        in command("parse", "-", "--dict", dictionary, "--best", "2", stdin=SENTENCE).stdout
    )


def test_refused_sentences_are_named_and_still_written(command, dictionary):
    text = f"{SENTENCE}\n{'dog ' * 255}\n"
    result = command("parse", "-", "--dict", dictionary, "--pretokenized", "--budget", "3", "--json", stdin=text)
    assert [(row["status"], row["links"]) for row in result.json()] == [("over_budget", []), ("too_long", [])]
    assert "longer than 254 tokens: sentence 2" in result.stderr
    assert "work budget (see --budget): sentence 1" in result.stderr


def test_an_unparsed_sentence_scores_zero(command, dictionary, tmp_path):
    (reference := tmp_path / "reference.ull").write_text(REFERENCE)
    scores = command("evaluate", reference, "--dict", dictionary, "--json").json()
    assert (scores["sentences"], scores["pa"], scores["f1"], scores["adjacent_f1"]) == (2, 0.5, 0.5, 0.875)
    command("parse", reference, "--dict", dictionary, "-o", tmp_path / "ours.ull")
    assert command("evaluate", reference, "--parses", tmp_path / "ours.ull", "--json").json() == scores


def test_other_tokens_than_the_reference_are_an_error(command, tmp_path):
    (tmp_path / "reference.ull").write_text(REFERENCE)
    (tmp_path / "ours.ull").write_text(REFERENCE.replace("dog", "cow"))
    result = command("evaluate", tmp_path / "reference.ull", "--parses", tmp_path / "ours.ull", status=1)
    assert "tokens of sentence 1 differ" in result.stderr


def test_a_stored_grammar_says_how_much_of_the_test_it_saw(command, examples):
    command("learn", examples / "train.ull")
    unseen, seen = (command("evaluate", examples / name, "--json").json() for name in ("test.ull", "train.ull"))
    assert (unseen["seen_in_training"], seen["seen_in_training"]) == (0, 1)
    assert unseen["f1"] > unseen["adjacent_f1"] + 0.1
    assert all(row["cost"] >= 0 for row in command("parse", examples / "test.ull", "--json").json())
