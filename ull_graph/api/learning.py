"""Learning a grammar from the graph's parses, and bringing it up to date with them."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ull_graph.errors import UllGraphError
from ull_graph.progress import note, stage

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import PathLike, Paths
    from ull_graph.corpus.text_options import TextOptions
    from ull_graph.grammar.model import Grammar
    from ull_graph.learning.options import LearnOptions
    from ull_graph.store.grammars import TrainingData

_BYTES_PER_TOKEN = 5  # of raw text, roughly


@dataclass(frozen=True)
class Learned:
    grammar: str
    method: str
    sentences: int
    words: int
    categories: int
    link_types: int
    disjuncts: int
    scores: Mapping[str, float] = field(default_factory=dict)  # such as the held-out F1 and the adjacent-word baseline
    folder: str | None = None  # where it was exported


@dataclass(frozen=True)
class Updated:
    grammar: str
    earlier_version: str | None  # the name that it now has; None if there was nothing to update
    sentences: int
    new_sentences: int  # below zero when more were removed than added
    new_words: int
    dropped_words: int
    new_categories: int
    dropped_categories: int
    new_disjuncts: int
    dropped_disjuncts: int
    relearn_due: bool
    reason: str | None


def learn(
    graph: "Graph",
    files: "Paths | Corpus" = (),
    *,
    name: str | None = None,
    method: str | None = None,
    categories: int | None = None,
    size: int | None = None,
    generalize: bool = False,
    seed: int | None = None,
    settings: "Mapping[str, Any] | None" = None,
    output: "PathLike | None" = None,
    text: "TextOptions | None" = None,
    pretokenized: bool = False,
    keep_case: bool = False,
    encoding: str = "utf-8",
) -> Learned:
    """Ingest any files, learn from all the parses in the graph, store the grammar, and export it to `output` if given.

    Files of raw text are cleaned as `text` says and linked first. `settings` holds any fields of `LearnOptions`.
    Without a `name` the grammar is named after its method, and an earlier one of that name is kept under another.
    A grammar with the given `name` is replaced, unless it has been edited.
    """
    from ull_graph.learning.changes import with_fresh_history
    from ull_graph.learning.editing import checked_name
    from ull_graph.learning.learners import learn as learn_grammar

    given = {"method": method, "categories": categories, "size": size, "seed": seed}
    options = _options({key: value for key, value in given.items() if value is not None}, settings or {}, generalize)
    chosen = _default_name(options) if name is None else checked_name(name, "grammar")
    _check_folder(output)
    if files:
        _ingest(graph, files, text, options.seed, pretokenized=pretokenized, keep_case=keep_case, encoding=encoding)
    corpus, store = _corpus(graph), graph.store
    grammar = with_fresh_history(learn_grammar(corpus, options), corpus)
    preparation = {key: value for key, value in store.settings().items() if key in ("keep_case", "text")}
    grammar = _with_senses(replace(grammar, name=chosen, options={**grammar.options, **preparation}), corpus)
    with store.writing(), stage("Storing the grammar"):
        earlier = next((info for info in store.grammars() if info.name == chosen), None)
        kept = _version_name(graph, chosen) if earlier and (name is None or earlier.options.get("edits")) else None
        store.save_grammar(grammar, keep_previous_as=kept)
    if kept:
        note(f"The earlier grammar {chosen} is kept as {kept}")
    return Learned(
        chosen,
        options.method,
        len(corpus),
        len({member.word for leaf in grammar.leaves for member in leaf.members}),
        len(grammar.leaves),
        len(grammar.link_types),
        sum(len(category.rule.disjuncts) for category in grammar.categories if category.rule),
        grammar.scores,
        None if output is None else graph.export(output, grammar=chosen).folder,
    )


def update(graph: "Graph", *, grammar: str | None = None, output: "PathLike | None" = None) -> Updated:
    """Bring a grammar up to date with the graph's parses, without learning its categories again.

    New words are classified, and rules and costs follow the new counts. Words stay where they are and categories keep
    their names, so edits survive. The earlier version stays in the graph as `NAME.1`, `NAME.2` and so on.
    """
    from ull_graph.learning import changes, learners

    _check_folder(output)
    store = graph.store
    with store.writing():
        info, old, corpus = store.grammar_info(grammar), graph.grammar(grammar), _corpus(graph)
        # Even with the same parses there may be work to do: words may have been moved with Cypher.
        new, kept = learners.update(old, corpus, ~store.training_data(old.name).seen(corpus)), None
        same_parses = {source.digest for source in info.sources} == {source.digest for source in store.sources()}
        if same_parses and new.categories == old.categories:
            note(f"Grammar {old.name} is up to date")
        else:
            new = _with_senses(changes.with_update_recorded(old, new, corpus), corpus)
            kept = _version_name(graph, old.name)
            save_version(graph, new, old.name, keep_previous_as=kept)
    if output is not None:
        graph.export(output, grammar=old.name)
    reason = changes.relearning_reason(new, corpus)
    changed = asdict(changes.changes(old, new))
    added = len(corpus) - info.sentences
    return Updated(old.name, kept, len(corpus), added, **changed, relearn_due=reason is not None, reason=reason)


def save_version(
    graph: "Graph",
    grammar: "Grammar",
    earlier: str,
    data: "TrainingData | None" = None,
    *,
    keep_previous_as: str | None = None,
) -> None:
    """Store a new version of the grammar named `earlier`. If it takes that one's place, a language model follows."""
    from contextlib import nullcontext

    from ull_graph.api.language_model import refreshing

    with refreshing(graph, earlier) if grammar.name == earlier else nullcontext(), stage("Storing the grammar"):
        graph.store.save_grammar(grammar, data, keep_previous_as=keep_previous_as)


def _options(given: Mapping[str, Any], settings: Mapping[str, Any], generalize: bool) -> "LearnOptions":
    from ull_graph.learning.options import LearnOptions, typed

    settings = typed(settings)
    if twice := [name for name in given if settings.get(name, given[name]) != given[name]]:
        raise UllGraphError(f"{twice[0]} is given twice, with different values")
    return LearnOptions.of({"generalize": generalize, **given, **settings})


def _with_senses(grammar: "Grammar", corpus: "Corpus") -> "Grammar":
    """Parses from `link --senses` have both `saw@a` and `saw@b`, which the dictionary must give as senses of `saw`."""
    seconds = {word[:-1] + "a" for word in corpus.words if word.endswith("@b")}
    return (
        grammar if seconds.isdisjoint(corpus.words) else replace(grammar, options={**grammar.options, "senses": True})
    )


def _default_name(options: "LearnOptions") -> str:
    parts = (options.method, options.categories, options.generalize and "generalized")
    return "-".join(str(part) for part in parts if part)


def _version_name(graph: "Graph", name: str) -> str:
    """`name.N`, with N past that of every version that is left."""
    suffixes = (
        info.name.removeprefix(f"{name}.") for info in graph.store.grammars() if info.name.startswith(f"{name}.")
    )
    return f"{name}.{max((int(suffix) for suffix in suffixes if suffix.isdecimal()), default=0) + 1}"


def _check_folder(output: "PathLike | None") -> None:
    """So that a mistyped `-o` shows before the work, not after it."""
    if output is not None:
        nearest = next(path for path in (Path(output), *Path(output).absolute().parents) if os.path.exists(path))  # noqa: PTH110
        if not nearest.is_dir():
            raise UllGraphError(f"cannot export to {output}: {nearest} is a file, and a dictionary is a folder")


def _corpus(graph: "Graph") -> "Corpus":
    with stage("Reading the graph"):
        corpus = graph.corpus()
    if not len(corpus):
        raise UllGraphError("the graph holds no parses to learn from; give `learn` files, or run `ingest` first")
    return corpus


def _ingest(
    graph: "Graph",
    files: "Paths | Corpus",
    text: "TextOptions | None",
    seed: int,
    *,
    pretokenized: bool,
    keep_case: bool,
    encoding: str,
) -> None:
    """Parses go in as they are. Raw text is linked first, and the graph remembers how it was tokenized."""
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import as_paths, input_files
    from ull_graph.corpus.reading import read_files
    from ull_graph.corpus.text import is_raw
    from ull_graph.corpus.text_options import TextOptions

    paths = [] if isinstance(files, Corpus) else as_paths(files)
    raw = [path for path in paths if is_raw(path, encoding)]
    keep_case = keep_case or bool(text and text.keep_case)
    if not raw:
        graph.ingest(files, keep_case=keep_case, encoding=encoding)
        return
    others = [path for path in paths if path not in raw]
    parses = dict(read_files(others, keep_case=True, encoding=encoding)) if others else {}
    raw = input_files(raw)
    tokens = sum(file.stat().st_size for file in raw if file.is_file()) // _BYTES_PER_TOKEN
    settings = graph.open(create=True, tokens=tokens).settings()
    text = text or TextOptions.of(settings)
    text = replace(text, keep_case=keep_case or bool(settings.get("keep_case")))
    graph.ingest(parses | _linked(raw, text, seed, pretokenized, encoding), keep_case=keep_case)
    if not pretokenized:
        graph.store.remember({"text": text.to_json()})


def _linked(
    files: list[Path], text: "TextOptions", seed: int, pretokenized: bool, encoding: str
) -> "dict[Path, Corpus]":
    """The files are linked as one corpus, since the linker learns from all the text, and then parted again."""
    import numpy as np

    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.text import read_text
    from ull_graph.linking.methods import link_corpus
    from ull_graph.linking.options import LinkOptions

    note(f"Linking the raw text of {files[0] if len(files) == 1 else f'{len(files)} files'}, with no grammar")
    parts = {file: read_text(file, text, pretokenized=pretokenized, encoding=encoding) for file in files}
    linked = link_corpus(Corpus.concatenate(list(parts.values())), LinkOptions(seed=seed), keep_case=text.keep_case)
    if not len(linked.links):
        raise UllGraphError(f"{files[0]}: there is no sentence of two words or more to learn from")
    spans = itertools.pairwise([0, *itertools.accumulate(map(len, parts.values()))])
    return {
        file: linked.select(np.arange(*span)).compact()
        for file, span in zip(parts, spans, strict=True)
        if span[0] < span[1]
    }
