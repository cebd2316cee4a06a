"""Other projects' tests of admission, read from a checkout."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from conformance.admission_cases import Batch, Trial, namespace, objects_in
from lintkit.manifest.values import Json, JsonObject

_LABEL = "pod-security.kubernetes.io/enforce"


def pod_security(checkout: Path) -> Iterator[Batch]:
    """kubernetes/pod-security-admission has pods that pass and pods that fail, for each level and pinned version."""
    held, trials = [], []
    for folder in sorted(checkout.glob("test/testdata/*/v1.*")):
        level, pin = folder.parent.name, folder.name
        name = f"{level}-{pin.replace('.', '-')}"
        held.append(namespace(name, {_LABEL: level, f"{_LABEL}-version": pin}))
        for file in sorted(folder.glob("*/*.yaml")):
            pod = _read(file)
            pod["metadata"]["namespace"] = name
            trials.append(Trial(str(file.relative_to(checkout)), pod, file.parent.name == "fail"))
    if trials:
        yield Batch(held, trials, ("pod-security",), "violates PodSecurity")


def kubescape(checkout: Path) -> Iterator[Batch]:
    """kubescape/cel-admission-library has a policy for each control, and tests that change fields of shared objects."""
    shared = checkout / "test-resources"
    for file in sorted(checkout.glob("controls/*/tests.json")):
        tests = sorted(json.loads(file.read_text(encoding="utf-8")), key=_set_up)
        for (binding_file, param_file), same in groupby(tests, key=_set_up):
            crd = _read(checkout / "configuration" / "policy-configuration-definition.yaml")
            policy, binding, param = map(
                _read, (file.with_name("policy.yaml"), shared / binding_file, shared / param_file)
            )
            binding["spec"]["policyName"] = policy["metadata"]["name"]
            binding["spec"]["paramRef"]["name"] = param["metadata"]["name"]
            trials = [
                Trial(
                    f"{file.parent.name}: {test['name']}",
                    _changed(_read(shared / test["template"]), test),
                    test["expected"] == "fail",
                )
                for test in same
            ]
            held = [namespace("default"), namespace("test-namespace"), crd, param, policy, binding]
            yield Batch(held, trials, ("policy-violated",), "denied request")


def _set_up(test: JsonObject) -> tuple[str, str]:
    return test.get("binding_template", "policy-binding.yaml"), test.get(
        "param_template", "default-control-configuration.yaml"
    )


def _read(file: Path) -> JsonObject:
    return objects_in(file.read_text(encoding="utf-8"))[0]


def _changed(body: JsonObject, test: JsonObject) -> JsonObject:
    """A change reads `spec.containers.[0].image=nginx`. Its value is JSON if it can be read as that."""
    for change in test.get("field_change_list", ()):
        path, _, value = change.partition("=")
        with suppress(ValueError):
            value = json.loads(value)
        body = _with(body, path.split("."), value)
    return body


def _with(holder: Json, steps: list[str], value: Json) -> Json:
    if not steps:
        return value
    if not steps[0].startswith("["):
        return (holder or {}) | {steps[0]: _with((holder or {}).get(steps[0]), steps[1:], value)}
    index, entries = int(steps[0].strip("[]")), list(holder or ())
    entries += [None] * (index + 1 - len(entries))
    entries[index] = _with(entries[index], steps[1:], value)
    return entries
