"""A stand-in for the comment APIs of GitHub and GitLab, on loopback.

GitHub: https://docs.github.com/rest/issues/comments. GitLab: https://docs.gitlab.com/api/notes/.
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.support import write

WRITER, READER = "may-write", "may-read"
ACTIONS = {"id": 1, "login": "github-actions[bot]", "type": "Bot"}
PROJECT_BOT = {"id": 2, "username": "project_5_bot"}
ISSUE, ISSUE_COMMENT = "/repos/team/shop/issues/7/comments", "/repos/team/shop/issues/comments"
NOTES = "/api/v4/projects/5/merge_requests/7/notes"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, body = self.result(sent, *urlsplit(self.path)[2:4])
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def result(self, sent, path, query):
        comments, token = self.server.comments, self.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in (WRITER, READER):
            return 401, {"message": "Bad credentials"}
        if path == "/user" or (self.command != "GET" and token == READER):
            return 403, {"message": "Resource not accessible by integration"}
        if len(sent.get("body", "")) > 65536:
            return 422, {"message": "Validation Failed"}
        if path == "/api/v4/user":
            return 200, PROJECT_BOT
        if self.command == "GET" and path in (ISSUE, NOTES):
            page, size = (int(parse_qs(query).get(key, [usual])[0]) for key, usual in (("page", 1), ("per_page", 30)))
            return 200, comments[(page - 1) * min(size, 100) :][: min(size, 100)]
        if self.command == "POST" and path in (ISSUE, NOTES):
            author = {"user": ACTIONS} if path == ISSUE else {"author": PROJECT_BOT}
            comments.append({"id": len(comments), "body": sent["body"], **author})
            return 201, comments[-1]
        start, _, number = path.rpartition("/")
        if (self.command, start) in (("PATCH", ISSUE_COMMENT), ("PUT", NOTES)):
            comments[int(number)]["body"] = sent["body"]
            return 200, comments[int(number)]
        return 404, {"message": "Not Found"}

    def log_message(self, *_):
        pass


@contextmanager
def code_host(name):
    """The pull request's comments, and the variables of a job for it."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.comments, url = [], f"http://127.0.0.1:{server.server_port}"
        event = write("../event.json", '{"pull_request": {"number": 7}}').resolve()
        variables = {
            "github": {
                "GITHUB_API_URL": url,
                "GITHUB_REPOSITORY": "team/shop",
                "GITHUB_EVENT_PATH": str(event),
                "GITHUB_TOKEN": WRITER,
                "CI_MERGE_REQUEST_IID": "",
            },
            "gitlab": {
                "CI_API_V4_URL": f"{url}/api/v4",
                "CI_MERGE_REQUEST_PROJECT_ID": "5",
                "CI_MERGE_REQUEST_IID": "7",
                "CI_JOB_URL": "https://gitlab.example.test/team/shop/-/jobs/9",
                "GITLAB_TOKEN": WRITER,
            },
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.comments, variables[name] | {"no_proxy": "127.0.0.1"}
        finally:
            server.shutdown()
