"""Gitea and Forgejo. They have no review decision and no threads, so both are put together here."""

import asyncio
from typing import Any
from urllib.parse import quote

from plugin_server.records.pulls import Check, CheckState, Comment, Deployment, Mergeable, Pull, Review, Thread
from plugin_server.services.http import MOST_PAGES, Service, too_many_pages, web_link

Node = dict[str, Any]
AT_ONCE = 6
PAGE = 50
CHECK_TAKES = 1  # seconds
_CHECK_STATES: dict[str, CheckState] = {
    "success": "passed",
    "skipped": "passed",
    "warning": "passed",
    "pending": "pending",
}
_VERDICTS: dict[str, Any] = {
    "APPROVED": "approved",
    "REQUEST_CHANGES": "changes requested",
    "COMMENT": "commented",
    "REQUEST_REVIEW": "requested",
}


class Gitea:
    def __init__(self, name: str, site: str, service: Service) -> None:
        self.name, self.site, self._service = name, site, service
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._me = ""

    async def _get(self, path: str) -> Any:
        async with self._turns:
            return await self._service.call("GET", path, object)

    async def _all(self, path: str, **query: str) -> list[Node]:
        """The server lowers the limit without saying, so only its count or an empty page shows the end."""
        nodes: list[Node] = []
        for page in range(1, MOST_PAGES):
            async with self._turns:
                found, headers = await self._service.exchange(
                    "GET", path, object, query | {"page": page, "limit": PAGE}
                )
            listed: list[Node] = (found.get("statuses") if isinstance(found, dict) else found) or []  # type: ignore[assignment]
            nodes += listed
            total = headers.get("X-Total-Count")
            if not listed or (total and len(nodes) >= int(total)):
                return nodes
        raise too_many_pages(self._service)

    async def mine(self) -> list[Pull]:
        await self._sign_in()
        found = await self._all("/repos/issues/search", type="pulls", state="open", created="true")
        reads = [asyncio.ensure_future(self.one(each["repository"]["full_name"], each["number"])) for each in found]
        try:
            return list(await asyncio.gather(*reads))
        finally:
            for read in reads:
                read.cancel()

    async def _sign_in(self) -> None:
        self._me = self._me or (await self._get("/user"))["login"]

    async def one(self, repo: str, number: int) -> Pull:
        await self._sign_in()
        root = f"/repos/{quote(repo)}"
        node = await self._get(path := f"{root}/pulls/{number}")
        author, head = _login(node), node["head"]["sha"]
        reviews = [each for each in await self._all(f"{path}/reviews") if each["state"] != "PENDING"]
        remarks = [
            e for r in reviews if r["comments_count"] for e in await self._get(f"{path}/reviews/{r['id']}/comments")
        ]
        comments = await self._get(f"{root}/issues/{number}/comments") if node["comments"] else []
        return Pull(
            forge=self.name,
            repo=repo,
            number=number,
            url=web_link(node["html_url"]),
            title=node["title"],
            author=author,
            is_mine=author == self._me,
            state="merged" if node["merged"] else node["state"],
            is_draft=node.get("draft", False),
            head=head,
            branch=node["head"]["label"],
            head_repo=(node["head"]["repo"] or {"full_name": repo})["full_name"],
            base=node["base"]["ref"],
            mergeable=await self._mergeable(root, path, node),
            body=node["body"] or "",
            checks=[self._check(each) for each in await self._all(f"{root}/commits/{head}/status")],
            reviews=_latest(reviews, author),
            threads=_threads(remarks),
            comments=[Comment(_login(each), each["body"]) for each in comments],
            merge_method=node["base"]["repo"].get("default_merge_style") or "merge",
        )

    def _check(self, node: Node) -> Check:
        link = node["target_url"] or ""
        return Check(
            node["context"],
            _CHECK_STATES.get(node["status"], "failed"),
            web_link(self.site * link.startswith("/") + link),
        )

    async def _mergeable(self, root: str, path: str, node: Node) -> Mergeable:
        """False also stands for a draft and for a check in progress. A conflict needs a base that has moved on."""
        if node["mergeable"]:
            return "yes"
        if node["state"] != "open" or node.get("draft") or node["merge_base"] == node["base"]["sha"]:
            return "unknown"
        ours = {name for e in await self._all(f"{path}/files") for name in (e["filename"], e.get("previous_filename"))}
        since = (await self._get(f"{root}/compare/{node['merge_base']}...{node['base']['sha']}"))["commits"]
        if ours.isdisjoint(file["filename"] for commit in since for file in commit["files"] or ()):
            return "unknown"
        await asyncio.sleep(CHECK_TAKES)
        return "yes" if (await self._get(path))["mergeable"] else "conflict"

    async def merge(self, pull: Pull, head: str) -> None:
        wanted = {"Do": pull.merge_method, "head_commit_id": head}
        await self._service.call("POST", f"/repos/{quote(pull.repo)}/pulls/{pull.number}/merge", object, body=wanted)

    async def deployments(self, repo: str) -> list[Deployment]:
        return []  # it has none


def _login(node: Node) -> str:
    return str((node.get("user") or {}).get("login") or (node.get("team") or {}).get("name") or "ghost")


def _latest(reviews: list[Node], author: str) -> list[Review]:
    """A comment does not take back a verdict, and an approval of an older commit is no approval of this one."""
    latest: dict[str, Review] = {}
    for node in sorted(reviews, key=lambda each: each["id"]):
        who, verdict = _login(node), _VERDICTS.get(node["state"], "commented")
        is_void = node["dismissed"] or (verdict == "approved" and node["stale"])
        if who != author and (verdict != "commented" or who not in latest or latest[who].verdict == "requested"):
            latest[who] = Review(who, "commented" if is_void else verdict, node["body"])
    return list(latest.values())


def _threads(remarks: list[Node]) -> list[Thread]:
    by_place: dict[tuple[str, int, int], list[Node]] = {}
    for node in sorted(remarks, key=lambda each: each["id"]):
        by_place.setdefault((node["path"], node["position"], node["original_position"]), []).append(node)
    return [
        Thread(
            str(own[0]["id"]),
            path,
            new or old,
            new or old,
            bool(own[0]["resolver"]),
            [Comment(_login(e), e["body"]) for e in own],
        )
        for (path, new, old), own in by_place.items()
    ]
