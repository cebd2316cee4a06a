"""Keeps one comment up to date on a GitHub pull request or a GitLab merge request."""

import json
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from itertools import accumulate, count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lintkit.errors import LintkitError
from lintkit.manifest.values import Json, JsonObject, dig, list_at, text_at
from lintkit.report.formats.markdown_format import NOTHING

_PAGE, _SECONDS = 100, 30
_LONGEST = 64_000  # GitHub takes 65,536 characters
_NOT_ALLOWED = (401, 403, 404)  # both hosts answer 404 for what a token may not see


class NoAccessError(LintkitError):
    """There is no pull request, or no token that may write to it."""


class Thread(NamedTuple):
    """The comments of one pull request."""

    url: str  # lists them, and takes a new one
    comment_url: str  # with an id after it, that of one comment
    user_url: str  # says whose the token is
    update_method: str
    token: str

    def keep(self, reports: list[str], link: str, name: str) -> str:
        """Returns what was done. `name` tells this comment from those of other jobs."""
        marker = f"<!-- lintkit: {quote(name, safe='')} -->"
        body = f"{marker}\n{_joined(reports, link)}"
        own = next((each for each in self._comments() if self._is_own(each, marker)), None)
        if own is None and all(report.startswith(NOTHING) for report in reports):
            return "Nothing was checked, so no comment was added."
        if own is None:
            self._ask("POST", self.url, {"body": body})
            return "Added a comment."
        if own["body"].strip() == body.strip():
            return "The comment is up to date."
        self._ask(self.update_method, f"{self.comment_url}/{quote(str(own['id']))}", {"body": body})
        return "Updated the comment."

    def _comments(self) -> Iterator[Json]:
        for page in count(1):
            found = list_at(self._ask("GET", f"{self.url}?per_page={_PAGE}&page={page}"))
            yield from found
            if len(found) < _PAGE:
                return

    def _is_own(self, comment: Json, marker: str) -> bool:
        """Anyone can paste the marker. A token that cannot say whose it is belongs to GitHub Actions or an app."""
        if not text_at(comment, "body").startswith(marker):
            return False
        author = dig(comment, "user") or dig(comment, "author")
        try:
            return bool(dig(author, "id") == dig(self._ask("GET", self.user_url), "id"))
        except NoAccessError:
            return text_at(author, "type") == "Bot"

    def _ask(self, method: str, url: str, body: JsonObject | None = None) -> Json:
        headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "lintkit"}
        try:
            request = urllib.request.Request(url, json.dumps(body).encode() if body else None, headers, method=method)
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
            with urllib.request.urlopen(request, timeout=_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code in _NOT_ALLOWED:
                raise NoAccessError(f"the token may not write comments here (HTTP {error.code})") from None
            raise LintkitError(f"{method} {url} was answered with HTTP {error.code}.") from None
        except (OSError, HTTPException) as error:
            raise LintkitError(f"{method} {url} failed: {getattr(error, 'reason', error)}.") from None
        except ValueError:  # its text may quote the token
            raise LintkitError(f"{method} {url} failed: the address, the token or the answer is malformed.") from None


def _joined(reports: list[str], link: str) -> str:
    """One report always fits, and a second may not."""
    kept = [text for text, size in zip(reports, accumulate(map(len, reports)), strict=True) if size <= _LONGEST]
    left_out = ["A report is left out for lack of room."] if len(kept) < len(reports) else []
    return "\n".join([*kept, *left_out, *([f"[The full report]({quote(link, safe=':/?&=%#')})"] if link else [])])


def thread_of(environment: Mapping[str, str]) -> Thread:
    """That of the CI job which has these variables."""

    def needed(name: str) -> str:
        if not environment.get(name, "").strip():
            raise NoAccessError(f"{name} is not set")
        return environment[name].strip()

    if number := environment.get("CI_MERGE_REQUEST_IID"):
        api = needed("CI_API_V4_URL")
        notes = f"{api}/projects/{needed('CI_MERGE_REQUEST_PROJECT_ID')}/merge_requests/{number}/notes"
        return Thread(notes, notes, f"{api}/user", "PUT", needed("GITLAB_TOKEN"))
    if (pull_request := _pull_request(environment.get("GITHUB_EVENT_PATH"))) is None:
        raise NoAccessError("this is no job for a pull request on GitHub or a merge request on GitLab")
    api = needed("GITHUB_API_URL")
    issues = f"{api}/repos/{needed('GITHUB_REPOSITORY')}/issues"
    comments = f"{issues}/{pull_request}/comments"
    return Thread(comments, f"{issues}/comments", f"{api}/user", "PATCH", needed("GITHUB_TOKEN"))


def _pull_request(event_file: str | None) -> Json:
    try:
        return dig(json.loads(Path(event_file).read_bytes()), "pull_request", "number") if event_file else None
    except ValueError:
        raise LintkitError(f"{event_file}, which GITHUB_EVENT_PATH names, is not JSON.") from None
