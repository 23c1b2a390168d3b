"""Which categories each word and each shape may use: what a dictionary says, with no file in between."""

import re

from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense
from ull_graph.grammar.model import WALL_CODE, Category, Grammar
from ull_graph.grammar.shapes import ANY, by_priority, expression_of

_TAGGED = re.compile(r"(.+)@([a-z0-9]{1,8})")


def untagged(word: str, grammar: Grammar) -> tuple[str, str]:
    """`saw@a` as ("saw", "a") in a grammar with senses. Any other word is itself, with no tag."""
    tagged = _TAGGED.fullmatch(word) if "@" in word and grammar.options.get("senses") else None
    return (tagged[1], tagged[2]) if tagged else (word, "")


def has_rule(category: Category) -> bool:
    return bool(category.rule and category.rule.disjuncts)


def shape_classes(grammar: Grammar) -> dict[str, list[tuple[str, float]]]:
    """For each pattern, in order of priority, the (code, cost) of the categories that its words may use."""
    classes: dict[str, list[tuple[str, float]]] = {}
    for category in filter(has_rule, grammar.categories):
        for shape in category.shapes:
            classes.setdefault(shape.pattern, []).append((category.code, shape.cost))
    return {pattern: sorted(classes[pattern], key=lambda use: use[1]) for pattern in by_priority(classes)}


def lexicon_of(grammar: Grammar) -> Lexicon:
    """What reading the grammar's dictionary would give. A word with a sense tag is also found with its tag."""
    rules = {category.code: category.rule for category in grammar.categories if category.rule and has_rule(category)}
    numbers = {code: number for number, code in enumerate(rules)}
    words: dict[str, list[Sense]] = {}
    for category in grammar.categories:
        for member in category.members:
            senses = [Sense(numbers[category.code], member.cost)] if category.code in numbers else []
            for word in dict.fromkeys((member.word, untagged(member.word, grammar)[0])):
                words.setdefault(word, []).extend(senses)
    shapes = {
        pattern: [Sense(numbers[code], cost) for code, cost in uses] for pattern, uses in shape_classes(grammar).items()
    }
    return Lexicon(
        [Expansion(rule.disjuncts, rule.costs) for rule in rules.values()],
        words,
        wall=[Sense(numbers[WALL_CODE])] if WALL_CODE in numbers else (),
        patterns=[(expression_of(pattern), senses) for pattern, senses in shapes.items() if pattern != ANY],
        unknown=shapes.get(ANY, ()),
        max_lengths={kind.name: kind.max_length for kind in grammar.link_types if kind.max_length is not None},
    )
