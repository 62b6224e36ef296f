"""A stand-in for GitHub that executes each query against GitHub's published schema, and so checks both directions."""

import functools

from aiohttp import web
from graphql import build_schema, graphql_sync

from e2e.rig.lab import MODULES

TOKEN = "made-up-github-token"


@functools.cache
def _schema():
    return build_schema((MODULES / "@octokit/graphql-schema/schema.graphql").read_text(), assume_valid=True)


def _connection(nodes):
    def page(_info, first=None, last=None, after=None, **_):
        assert 1 <= (first or last or 0) <= 100
        start = int(after or 0)
        listed = nodes[start : start + first] if first else nodes[-last:]
        return {
            "nodes": listed,
            "pageInfo": {"hasNextPage": start + len(listed) < len(nodes), "endCursor": str(start + len(listed))},
        }

    return page


def said(who, body, **more):
    return {"author": {"__typename": "User", "login": who}, "body": body} | more


def check_run(name, conclusion, started="2027-01-01T00:00:00Z"):
    return {"__typename": "CheckRun", "name": name, "conclusion": conclusion, "startedAt": started, "checkSuite": {}}


class GitHub:
    def __init__(self):
        self.pulls, self.nodes, self.mutations, self.waiting = [], {}, [], []
        self.calls, self.is_exhausted, self.url = 0, False, ""
        self.routes = [web.post("/api/graphql", self._handle)]

    @property
    def settings(self):
        return f'[forges.github]\nurl = "{self.url}"\ntoken = "{TOKEN}"\n'

    def _node(self, kind, **fields):
        node = {"__typename": kind, "id": f"node{len(self.nodes)}"} | fields
        return self.nodes.setdefault(node["id"], node)

    def thread(self, *comments, resolved=False):
        return self._node(
            "PullRequestReviewThread", path="a.py", line=3, isResolved=resolved, comments=_connection(comments)
        )

    def open_pull(self, title, checks=(), threads=(), reviews=(), **fields):
        number = len(self.pulls) + 1
        lists = {"reviewThreads": threads, "latestOpinionatedReviews": reviews, "latestReviews": reviews}
        lists |= {"reviewRequests": [], "comments": []}
        facts = {
            "number": number,
            "title": title,
            "url": f"{self.url}/example/shop/pull/{number}",
            "state": "OPEN",
            "isDraft": False,
            "viewerDidAuthor": True,
            "mergeable": "MERGEABLE",
            "mergeStateStatus": "CLEAN",
            "headRefOid": f"{number:040x}",
            "headRefName": f"branch{number}",
            "baseRefName": "main",
            "repository": {"nameWithOwner": "example/shop", "viewerDefaultMergeMethod": "SQUASH"},
            "statusCheckRollup": self._node("StatusCheckRollup", contexts=_connection(checks)) if checks else None,
        }
        facts |= said("author", "") | {name: _connection(nodes) for name, nodes in lists.items()}
        self.pulls.append(self._node("PullRequest", **facts | fields))
        return self.pulls[-1]

    def _mutate(self, info, input):
        self.mutations.append((info.field_name, input))
        self.waiting.clear()
        return {}

    def _root(self):
        requests = [
            {"currentUserCanApprove": mine, "environment": {"id": name, "name": name}} for name, mine in self.waiting
        ]
        run = {"id": "run1", "workflow": {"name": "Deploy"}, "pendingDeploymentRequests": _connection(requests)}
        repository = {
            "pullRequest": lambda _, number: self.pulls[number - 1],
            "deployments": _connection([{"state": "WAITING", "commitOid": "a" * 40}] * bool(requests)),
            "object": lambda _, oid: {"__typename": "Commit", "checkSuites": _connection([{"workflowRun": run}, {}])},
        }
        return {
            "viewer": {"pullRequests": _connection([each for each in self.pulls if each["state"] == "OPEN"])},
            "repository": repository,
            "node": lambda _, id: self.nodes[id],
            "nodes": lambda _, ids: [self.nodes[each] for each in ids[:100]],
        } | dict.fromkeys(("mergePullRequest", "approveDeployments", "rejectDeployments"), self._mutate)

    async def _handle(self, request):
        self.calls += 1
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.json_response({"message": "Bad credentials"}, status=401)
        if self.is_exhausted:
            errors = [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]
            return web.json_response({"errors": errors}, headers={"Retry-After": "600"})
        body = await request.json()
        return web.json_response(
            graphql_sync(_schema(), body["query"], self._root(), variable_values=body["variables"]).formatted
        )
