"""Charts from a repository and a registry on loopback, and the cache that keeps them."""

import os
from pathlib import Path

import pytest

from lintkit.sources.remote import without_credentials
from tests.support import lintkit, refusal, report, write
from tests.test_gitops import archives, repository  # noqa: F401

# ruff: noqa: F811

DAMAGE = {"a sign-in page": lambda _: b"<html>Sign in</html>", "a cut archive": lambda data: data[:-20]}


def objects(address):
    return report("check", address).json["summary"]["objects"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_download_that_is_no_chart_is_not_kept(repository, archives, damage):
    sound = archives[0].read_bytes()
    archives[0].write_bytes(DAMAGE[damage](sound))
    assert "is no chart" in refusal("check", f"{repository.url}/web@1.0.0")
    archives[0].write_bytes(sound)
    assert objects(f"{repository.url}/web@1.0.0") == 1


def test_a_damaged_file_in_the_cache_is_replaced(repository):
    objects(f"{repository.url}/web@1.0.0")
    (cached,) = Path(os.environ["LINTKIT_CACHE"], "charts").iterdir()
    cached.write_bytes(b"<html>Sign in</html>")
    assert objects(f"{repository.url}/web@1.0.0") == 1
    repository.requests.clear()
    assert (objects(f"{repository.url}/web@1.0.0"), repository.requests) == (1, [])


def test_a_cache_that_cannot_be_written_fails_no_download(repository):
    write(os.environ["LINTKIT_CACHE"], "a file, so that not even root can make a folder in it")
    assert objects(f"{repository.url}/web@1.0.0") == 1


@pytest.mark.parametrize("path", ["web@1.0.0", "web@9.0.0", "web-1.0.0.tgz?private_token=Tok3n", "no.tgz?sig=Tok3n"])
def test_a_token_in_an_address_is_never_printed(repository, path):
    done = lintkit("check", "--format=json", f"{repository.url.replace('://', '://Tok3n@')}/{path}")
    assert done.status == (0 if "1.0.0" in path else 2)
    assert "Tok3n" not in done.out + done.err


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://me@example.test:p/w@example.test/a", "https://example.test/a"),
        ("https://me:p/w@example.test/a", "https://example.test/a"),
        ("https://example.test/a.git//b?token=x&ref=v1", "https://example.test/a.git//b?token=***&ref=v1"),
        ("https://example.test:8443/charts/web@1.0.0", None),
        ("oci://[::1]:5000/web@sha256:00", None),
    ],
)
def test_what_is_left_of_an_address(address, shown):
    assert without_credentials(address) == (shown or address)
