"""Whose fault a failure is: the chart's, or that of the values which the search has made up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.explore.building import GUESS, is_guess, is_made_up, renamed
from lintkit.explore.questions import Answer, Question, RenderFault, SearchTask, ask
from lintkit.explore.samples import Samples
from lintkit.explore.solving import Solver
from lintkit.explore.template_search import Counterexample, Guards
from lintkit.explore.trees import Assignments, as_tree, descendants, follow, includes, replaced, settable, value_at
from lintkit.kube.refusals import UNKNOWN_FIELD, WRONG_TYPE
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import FieldPath, Json, JsonObject, KeyPath, dig, mapping_at
from lintkit.render.value_tree import overlay
from lintkit.rule import Rule
from lintkit.sources.content import INVALID_YAML, NOT_AN_OBJECT
from lintkit.template.conditions.terms import ITEM, KEY
from lintkit.template.conditions.uses import How, Use

_NEED_TEXT = {How.SCALAR, How.STRING, How.LINES, How.NAME, How.NUMBER}
_EMPTY: tuple[Json, ...] = (None, "", [], {})


def is_the_values_own(diagnostic: Diagnostic, assignments: Assignments, defaults: JsonObject) -> bool:
    """Where the chart only passes on what it was given, a refusal is the value's own."""
    if diagnostic.resource is None:
        return False
    body, path = diagnostic.resource.body, diagnostic.path
    refused = dig(body, *path)
    if any(GUESS in str(step) for step in path):
        return True
    given = [part for value in assignments.values() for part in _parts(value) if part and part is not True]
    if diagnostic.rule == UNKNOWN_FIELD:
        # A value in a field that does not exist is misplaced by the chart, unless the field came with it.
        holders = (dig(body, *path[:length]) for length in range(len(path)))
        return any(_is_among(part, given) for part in (*path[-1:], *holders))
    if _is_guess(refused) or _are_given_rivals(diagnostic.message, refused, assignments):
        return True
    if path and _is_passed_on(diagnostic.rule, body, path, assignments, defaults):
        return True
    copied = next((path[:n] for n in range(len(path) + 1) if _is_among(dig(body, *path[:n]), given)), None)
    return copied is not None and not _is_repeated(body, copied, given)


def _is_among(found: Json, given: list[Json]) -> bool:
    return any(found == part and type(found) is type(part) for part in given)


def _is_passed_on(rule: Rule, body: Json, path: FieldPath, assignments: Assignments, defaults: JsonObject) -> bool:
    """Whether a scalar that the server refuses is just what was asked for."""
    refused, field = dig(body, *path), str(path[-1])
    if refused is True and field.lower().endswith("name"):
        return True  # a default of `false` stands for no name, and is no switch
    if isinstance(refused, bool) and rule != WRONG_TYPE:
        if any(given[-1] == field and value is refused for given, value in assignments.items()):
            return True
    elif isinstance(refused, str) and any(f"{field}: {refused}\n" in str(value) for value in assignments.values()):
        return True
    return _is_at_odds_with_a_default(body, path, assignments, defaults)


def _parts(value: Json) -> Iterator[Json]:
    """With the objects that a string holds as YAML."""
    for part in descendants(value):
        yield part
        if isinstance(part, str) and "\n" in part:
            with suppress(ParseError, LimitError):
                yield from descendants(parse(part))


def _is_guess(value: Json) -> bool:
    first = next(iter(value), None) if isinstance(value, (list, dict)) else value
    return isinstance(first, str) and GUESS in first


def _are_given_rivals(message: str, refused: Json, assignments: Assignments) -> bool:
    """Whether fields of a map exclude each other, as minAvailable and maxUnavailable do, and one was asked for."""
    rivals = set(re.findall(r"\w+", message)).intersection(mapping_at(refused))
    maps = (mapping_at(part) for value in assignments.values() for part in descendants(value))
    return len(rivals) > 1 and not rivals.isdisjoint({path[-1] for path in assignments}.union(*maps))


def _is_at_odds_with_a_default(body: Json, path: FieldPath, assignments: Assignments, defaults: JsonObject) -> bool:
    """Whether two neighbours among the values, such as `type` and `clusterIP`, are passed on and do not go together."""
    holder, refused = mapping_at(body, *path[:-1]), dig(body, *path)
    return refused not in (None, "") and any(
        holder.get(given[-1]) == value and dig(defaults, *given[:-1], path[-1]) == refused
        for given, value in assignments.items()
    )


def _is_repeated(body: Json, path: FieldPath, given: list[Json]) -> bool:
    """Whether the chart wrote an entry of a list more often than it was given."""
    holder, entry = dig(body, *path[:-1]), dig(body, *path)
    return isinstance(holder, list) and holder.count(entry) > given.count(entry)


def companions(given: Assignments, uses: Iterable[Use], solver: Solver, for_absence: bool) -> Assignments:
    """Samples for the values that the chart leaves blank, and that are printed with those given."""
    forecast, samples = solver.forecast(given), solver.samples
    found: Assignments = {}
    for use in uses:
        path = settable(use.path)
        if for_absence and path in given and use.path[len(path) : -1] and use.path[-1] not in (ITEM, KEY):
            found[path] = _with_field(found.get(path, given[path]), use.path, samples)
        is_printed = use.how in _NEED_TEXT or (for_absence and use.how is not How.TEST)
        if not path or not is_printed or path in given or value_at(solver.defaults, given, path) not in _EMPTY:
            continue
        is_nearby = any(len(other) > 1 and path[: len(other) - 1] == other[:-1] for other in given)
        if (
            (is_nearby or samples.documentation.shows(path))
            and forecast.holds(use.conditions) is not False
            and samples.of(path)
        ):
            found[path] = samples.of(path)[0]
    return found


def _with_field(value: Json, field: KeyPath, samples: Samples) -> Json:
    """With a field in each entry. One that the template tests is added only to an entry that was made up."""

    def filled(entry: Json) -> Json:
        sample = (samples.optional if is_made_up(entry) else samples.needed)(field)
        return {field[-1]: sample} | entry if isinstance(entry, dict) and sample is not None else entry

    return replaced(value, field[len(settable(field)) : -1], filled)


def is_the_searchs_own(
    example: Counterexample, uses: Sequence[Use], guards: Guards, history: Sequence[tuple[Assignments, Answer]]
) -> SearchTask[bool]:
    """Whether a user who wants the same would write values that work. `history` holds the template's renders."""
    (fault, given, templates), solver = example, guards.solver
    added = {path: value for path, value in given.items() if path not in guards.base} or given
    if _needs_real_values(fault, added, uses, solver.defaults) or _are_alternatives(fault, added):
        return True
    if fault.is_absence:
        if any(part in (None, "", []) for value in given.values() for part in descendants(value)):
            return True
        fuller = (answer for assignments, answer in history if includes(assignments, given))
        if any(answer.has_objects and not answer.faults for answer in fuller):
            return True
    documentation = solver.samples.documentation
    # Of a value that is only tested, and whose type the chart does not show, `true` was a guess.
    untyped = [path for path in given if given[path] is True and not documentation.type_of(path, [])]
    as_strings = dict.fromkeys(untyped if fault.is_action else (), "example")
    controls = [given | companions(given, uses, solver, fault.is_absence), given | as_strings]
    if _may_be_a_clash(fault):
        controls.append(_without_repeats(given))
    if fault.rule != INVALID_YAML:  # the rest of a file cannot mend an indent, but may lead around it
        controls += _with_whole_files(given, documentation.ci_files)
    for control in controls:
        answer = yield from ask(Question(control, templates))
        if answer.is_clear and fault not in answer.faults:
            return True
    return False


def _needs_real_values(fault: RenderFault, given: Assignments, uses: Sequence[Use], defaults: JsonObject) -> bool:
    """Whether the chart looks into a value that was made up, or looks for a file by it."""
    values = list(given.values())
    if (fault.is_about_shape and is_guess(values)) or (fault.is_about_text and is_made_up(values)):
        return True
    if fault.rule == NOT_AN_OBJECT and is_made_up(values):
        return True
    names = (use.path for use in uses if use.how is How.NAME)
    return any(value_at(defaults, given, path) not in (None, follow(defaults, path)) for path in names)


def _are_alternatives(fault: RenderFault, given: Assignments) -> bool:
    """Whether it takes two made-up strings side by side, as a certificate and the name of a Secret that holds one."""
    parents = [path[:-1] for path, value in given.items() if isinstance(value, str) and is_made_up(value)]
    return _may_be_a_clash(fault) and len(set(parents)) < len(parents)


def _may_be_a_clash(fault: RenderFault) -> bool:
    """Whether the object is well formed, so that only what it holds is refused."""
    return not (fault.hides_others or fault.is_absence or fault.rule in (WRONG_TYPE, UNKNOWN_FIELD))


def _without_repeats(given: Assignments) -> Assignments:
    """Where an example was doubled, or serves two values, each name is there once."""
    seen: Counter[tuple[bool, str]] = Counter()

    def once(text: str, is_key: bool = False) -> str:
        seen[is_key, text] += 1
        return text if seen[is_key, text] == 1 else once(renamed(text), is_key)

    def changed(value: Json, has_free_keys: bool = False) -> Json:
        if isinstance(value, dict):
            return {once(key, True) if has_free_keys else key: changed(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(changed, value))
        return once(value) if isinstance(value, str) and value else value

    return {path: changed(value, True) if isinstance(value, (dict, list)) else value for path, value in given.items()}


def _with_whole_files(given: Assignments, ci_files: list[JsonObject]) -> Iterator[Assignments]:
    """The values on top of each file that some of them were taken from."""

    def texts(value: Json) -> set[str]:
        return {part for part in descendants(value) if part and isinstance(part, str)}

    for file in ci_files:
        if any(texts(value) & texts(follow(file, path)) for path, value in given.items()):
            yield given | {(key,): value for key, value in overlay(file, as_tree(given)).items()}
