"""GitHub and GitHub Enterprise, over GraphQL. Calls are made one at a time, as GitHub asks."""

import time
from typing import Any

from plugin_server.errors import Refusal
from plugin_server.records.pulls import Check, CheckState, Comment, Deployment, Mergeable, Pull, Review, Thread
from plugin_server.services.http import MOST_PAGES, NotAllowed, Service, too_many_pages, web_link

Node = dict[str, Any]
_PAGE = "pageInfo { hasNextPage endCursor }"
_WORDS = "author { login } body"
# Each list: its type, its field, what is read of an entry, and how many come with their parent.
_LISTS = {
    "threads": ("PullRequest", "reviewThreads", "id path line startLine originalLine isResolved", 50),
    "opinions": ("PullRequest", "latestOpinionatedReviews", f"state {_WORDS}", 20),
    "reviews": ("PullRequest", "latestReviews", f"state {_WORDS}", 20),
    "requests": (
        "PullRequest",
        "reviewRequests",
        "requestedReviewer { ... on Actor { login } ... on Team { name } }",
        20,
    ),
    "remarks": ("PullRequest", "comments", _WORDS, 20),
    "comments": ("PullRequestReviewThread", "comments", _WORDS, 50),
    "checks": (
        "StatusCheckRollup",
        "contexts",
        "... on CheckRun { name conclusion detailsUrl startedAt checkSuite { workflowRun { workflow { name } } } }"
        " ... on StatusContext { context state targetUrl }",
        50,
    ),
}
_CHECK_STATES: dict[str | None, CheckState] = {
    **dict.fromkeys(("SUCCESS", "NEUTRAL", "SKIPPED"), "passed"),
    **dict.fromkeys((None, "PENDING", "EXPECTED", "STALE"), "pending"),
}
_MERGEABLE: dict[str, Mergeable] = {"MERGEABLE": "yes", "CONFLICTING": "conflict"}
_BLOCKS = {"BLOCKED": "blocked by a branch rule", "BEHIND": "behind its base", "UNKNOWN": "mergeability not known yet"}
_VERDICTS: dict[str, Any] = {"APPROVED": "approved", "CHANGES_REQUESTED": "changes requested", "COMMENTED": "commented"}


def _list(name: str, paging: str = "") -> str:
    _, field, entry, first = _LISTS[name]
    return f"{name}: {field}({paging or f'first: {first}'}) {{ nodes {{ {entry} }} {_PAGE} }}"


_PULL = f"""id number url title body state isDraft viewerDidAuthor mergeable mergeStateStatus reviewDecision
    headRefOid headRefName baseRefName author {{ login }} headRepository {{ nameWithOwner }}
    repository {{ nameWithOwner viewerDefaultMergeMethod }} statusCheckRollup {{ id {_list("checks")} }}
    {" ".join(map(_list, ("threads", "opinions", "reviews", "requests", "remarks")))}"""
_MINE = f"""query($after: String) {{
    viewer {{ pullRequests(states: OPEN, first: 20, after: $after) {{ nodes {{ {_PULL} }} {_PAGE} }} }} }}"""
_REPO = "query($owner: String!, $name: String!{}) {{ repository(owner: $owner, name: $name) {{ {} }} }}"
_ONE = _REPO.format(", $number: Int!", f"pullRequest(number: $number) {{ {_PULL} }}")
_OPEN_THREADS = (
    f"query($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on PullRequestReviewThread {{ id {_list('comments')} }} }} }}"
)
_DEPLOYMENTS = _REPO.format("", "deployments(last: 100) { nodes { state commitOid } }")
_WAITING = _REPO.format(
    ", $sha: GitObjectID!, $after: String",
    f"""object(oid: $sha) {{ ... on Commit {{ checkSuites(first: 50, after: $after) {{ {_PAGE} nodes {{
        workflowRun {{ id workflow {{ name }} pendingDeploymentRequests(first: 100) {{
            nodes {{ currentUserCanApprove environment {{ id name }} }} }} }} }} }} }} }}""",
)
_MERGE = "mutation($input: MergePullRequestInput!) { mergePullRequest(input: $input) { clientMutationId } }"
_DECIDE = "mutation($input: {}DeploymentsInput!) {{ {}Deployments(input: $input) {{ clientMutationId }} }}"


class GitHub:
    def __init__(self, name: str, site: str, service: Service) -> None:
        self.name, self.site, self._service = name, site, service

    async def _ask(self, query: str, **variables: Any) -> Node:
        """An exhausted limit, and any other error, can come with status 200 and part of the data."""
        body = {"query": query, "variables": variables}
        answer, headers = await self._service.exchange("POST", "/graphql", Node, body=body)
        if errors := answer.get("errors"):
            if "rate limit" in str(errors).casefold().replace("_", " "):
                self._service.back_off(headers)
            kind = NotAllowed if errors[0].get("type") in ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES") else Refusal
            raise kind(f"{self.site} said: {self._service.redacted(str(errors[0].get('message')))}")
        data: Node = answer["data"]
        return data

    async def _pages(self, query: str, path: tuple[str, ...], after: str | None = None, **variables: Any) -> list[Node]:
        nodes: list[Node] = []
        for _ in range(MOST_PAGES):
            page = await self._ask(query, after=after, **variables)
            for key in path:
                page = page[key]
            nodes += filter(None, page["nodes"])
            if not page["pageInfo"]["hasNextPage"]:
                return nodes
            after = page["pageInfo"]["endCursor"]
        raise too_many_pages(self._service)

    async def _whole(self, parent: Node | None, name: str) -> list[Node]:
        """A nested list, with the pages that did not come with its parent."""
        if not parent or not (first := parent[name]):
            return []
        nodes: list[Node] = list(filter(None, first["nodes"]))
        if first["pageInfo"]["hasNextPage"]:
            rest = _list(name, "first: 100, after: $after")
            query = f"query($id: ID!, $after: String) {{ node(id: $id) {{ ... on {_LISTS[name][0]} {{ {rest} }} }} }}"
            nodes += await self._pages(query, ("node", name), first["pageInfo"]["endCursor"], id=parent["id"])
        return nodes

    async def mine(self) -> list[Pull]:
        return await self._pulls(await self._pages(_MINE, ("viewer", "pullRequests")))

    async def one(self, repo: str, number: int) -> Pull:
        found = await self._ask(_ONE, **_named(repo), number=number)
        return (await self._pulls([found["repository"]["pullRequest"]]))[0]

    async def _pulls(self, nodes: list[Node]) -> list[Pull]:
        threads = [await self._whole(node, "threads") for node in nodes]
        # Comments are what a query is charged for, so only those of open threads are read.
        ids, comments = [each["id"] for listed in threads for each in listed if not each["isResolved"]], {}
        for start in range(0, len(ids), 100):
            for thread in filter(None, (await self._ask(_OPEN_THREADS, ids=ids[start : start + 100]))["nodes"]):
                comments[thread["id"]] = [_comment(each) for each in await self._whole(thread, "comments")]
        return [
            await self._pull(node, [_thread(e, comments) for e in own])
            for node, own in zip(nodes, threads, strict=True)
        ]

    async def _pull(self, node: Node, threads: list[Thread]) -> Pull:
        reviews = {
            _login(each): Review(_login(each), _VERDICTS[each["state"]], each["body"])
            for each in (*await self._whole(node, "reviews"), *await self._whole(node, "opinions"))
            if each["state"] in _VERDICTS and _login(each) != _login(node)
        }
        for request in await self._whole(node, "requests"):
            if who := next(iter((request["requestedReviewer"] or {}).values()), ""):
                reviews[who] = Review(who, "requested")
        needs_review = "more review required" * (node["reviewDecision"] == "REVIEW_REQUIRED")
        return Pull(
            forge=self.name,
            repo=node["repository"]["nameWithOwner"],
            number=node["number"],
            url=web_link(node["url"]),
            title=node["title"],
            author=_login(node),
            is_mine=node["viewerDidAuthor"],
            state=node["state"].lower(),
            is_draft=node["isDraft"],
            head=node["headRefOid"],
            branch=node["headRefName"],
            head_repo=(node["headRepository"] or node["repository"])["nameWithOwner"],
            base=node["baseRefName"],
            mergeable=_MERGEABLE.get(node["mergeable"], "unknown"),
            body=node["body"],
            blocked=needs_review or _BLOCKS.get(node["mergeStateStatus"], ""),
            checks=_checks(await self._whole(node["statusCheckRollup"], "checks")),
            reviews=list(reviews.values()),
            threads=threads,
            comments=[_comment(each) for each in await self._whole(node, "remarks")],
            node=node["id"],
            merge_method=node["repository"]["viewerDefaultMergeMethod"],
        )

    async def merge(self, pull: Pull, head: str) -> None:
        await self._ask(
            _MERGE, input={"pullRequestId": pull.node, "expectedHeadOid": head, "mergeMethod": pull.merge_method}
        )

    async def deployments(self, repo: str) -> list[Deployment]:
        """Only those that this person can approve: a timer waits too."""
        recent = (await self._ask(_DEPLOYMENTS, **_named(repo)))["repository"]["deployments"]["nodes"]
        found = []
        for sha in {each["commitOid"] for each in recent if each and each["state"] == "WAITING"}:
            suites = await self._pages(_WAITING, ("repository", "object", "checkSuites"), **_named(repo), sha=sha)
            for run in (suite["workflowRun"] for suite in suites if suite["workflowRun"]):
                for place in (
                    e["environment"] for e in run["pendingDeploymentRequests"]["nodes"] if e["currentUserCanApprove"]
                ):
                    text = f"{repo} at {sha[:7]} to {place['name']} ({run['workflow']['name']})"
                    found.append(Deployment(self.name, run["id"], place["id"], text, time.time()))
        return found

    async def decide(self, deployment: Deployment, approve: bool) -> None:
        verb = "approve" if approve else "reject"
        chosen = {"workflowRunId": deployment.run, "environmentIds": [deployment.environment]}
        await self._ask(_DECIDE.format(verb.capitalize(), verb), input=chosen)


def _named(repo: str) -> dict[str, str]:
    owner, _, name = repo.partition("/")
    return {"owner": owner, "name": name}


def _login(node: Node) -> str:
    return str((node["author"] or {}).get("login", "ghost"))


def _comment(node: Node) -> Comment:
    return Comment(_login(node), node["body"])


def _thread(node: Node, comments: dict[str, list[Comment]]) -> Thread:
    line = node["line"] or node["originalLine"] or 0
    return Thread(
        node["id"], node["path"], node["startLine"] or line, line, node["isResolved"], comments.get(node["id"], [])
    )


def _checks(nodes: list[Node]) -> list[Check]:
    """A rerun takes the place of the run before it. One that has not started is the newest."""
    latest = {}
    for node in sorted(nodes, key=lambda each: each.get("startedAt") or "~"):
        run = (node.get("checkSuite") or {}).get("workflowRun")
        name = node.get("context") or (f"{run['workflow']['name']} / " if run else "") + node["name"]
        state = _CHECK_STATES.get(node.get("state") or node.get("conclusion"), "failed")
        latest[name] = Check(name, state, web_link(node.get("detailsUrl") or node.get("targetUrl")))
    return list(latest.values())
