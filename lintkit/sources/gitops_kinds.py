"""Telling from a text that it may ask Flux or Argo CD for a release."""

import posixpath
import re
from typing import NamedTuple

HELM_RELEASE = ("helm.toolkit.fluxcd.io", "HelmRelease")
KUSTOMIZATION = ("kustomize.toolkit.fluxcd.io", "Kustomization")
FLUX_INSTANCE = ("fluxcd.controlplane.io", "FluxInstance")
RESOURCE_SET = ("fluxcd.controlplane.io", "ResourceSet")
APPLICATION = ("argoproj.io", "Application")
APPLICATION_SET = ("argoproj.io", "ApplicationSet")


class DeclaringKind(NamedTuple):
    reader: str  # the module of `discovery` whose `declared_by(holder, context)` yields an object's declarations
    leads_on: bool  # its releases may read further folders of the repository


# The one list of the kinds that declare releases.
DECLARING = {
    HELM_RELEASE: DeclaringKind("flux.helm_release", leads_on=False),
    KUSTOMIZATION: DeclaringKind("flux.kustomization", leads_on=True),
    FLUX_INSTANCE: DeclaringKind("flux.kustomization", leads_on=True),
    RESOURCE_SET: DeclaringKind("flux.resource_set", leads_on=True),
    APPLICATION: DeclaringKind("argocd.declarations", leads_on=True),
    APPLICATION_SET: DeclaringKind("argocd.declarations", leads_on=True),
}
LEADING_ON = {kind for kind, declaring in DECLARING.items() if declaring.leads_on}
MAY_APPLY_THEMSELVES = (KUSTOMIZATION, FLUX_INSTANCE, APPLICATION)
APPS_CHART = "argocd-apps"

_FLUX = re.compile(rb"(?:helm|kustomize)\.toolkit\.fluxcd\.io/v\d")
_FLUX_OPERATOR = re.compile(rb"""(?m)^[- ]*kind: *["']?(?:FluxInstance|ResourceSet)\b""")
_PATH = re.compile(rb"""(?:path(?<!\wpath)|chart(?<!\wchart)): *["']?((?:\.|\w)[\w./-]*)""")
_APPS_DEPENDENCY = re.compile(rb"""(?m)^[- ]+name: *["']?%b["']? *\r?$""" % APPS_CHART.encode())
_VARIABLE = re.compile(rb"\$\{")  # on large files `re` finds this faster than `in` does
_ARGO_CD = re.compile(rb"""kind\\?["']?: *\\?["']?Application(?:Set)?\b""")


def may_declare(text: bytes) -> bool:
    if APPS_CHART.encode() in text and _APPS_DEPENDENCY.search(text):
        return True
    if b"argoproj.io/v1alpha1" in text and _ARGO_CD.search(text):
        return True
    if b"fluxcd.controlplane.io/v" in text and _FLUX_OPERATOR.search(text):
        return True
    return b"toolkit.fluxcd.io/v" in text and _FLUX.search(text) is not None


def may_need_a_deployer(text: bytes) -> bool:
    """Whether it has variables or encrypted values, which are right or wrong according to who applies them."""
    return _VARIABLE.search(text) is not None or b"ENC[AES256_GCM," in text


def paths_in(text: bytes) -> list[str]:
    """The folders that its declarations seem to name, from the top of the repository."""
    found = _PATH.findall(text) if may_declare(text) else ()
    return [posixpath.normpath(name.decode().lstrip("/") or ".") for name in found]
