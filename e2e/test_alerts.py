"""Web push, against a push service on loopback."""

import base64
import json
import os

import http_ece
import pytest
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect

from e2e.rig.background import serving, until
from e2e.rig.browser import PHONE
from e2e.rig.model import bash, fail, say

# Chromium has no push service to subscribe to here, so this stands in for that one call.
SUBSCRIBE = """(made) => {
    const subscription = { ...made, toJSON: () => made };
    PushManager.prototype.subscribe = async () => { localStorage.pushed = 1; };
    const scopes = new WeakMap();
    const manager = Object.getOwnPropertyDescriptor(ServiceWorkerRegistration.prototype, 'pushManager');
    Object.defineProperty(ServiceWorkerRegistration.prototype, 'pushManager', { get() {
        return scopes.set(manager.get.call(this), this.scope), manager.get.call(this);
    } });
    PushManager.prototype.getSubscription = async function () {
        return localStorage.pushed && scopes.get(this).endsWith('/cockpit/') ? subscription : null;
    };
}"""


@pytest.fixture
def phone():
    key, secret, alerts = ec.generate_private_key(ec.SECP256R1()), os.urandom(16), []

    async def receive(request):
        assert request.headers["Authorization"].startswith("vapid t=")
        alerts.append(json.loads(http_ece.decrypt(await request.read(), private_key=key, auth_secret=secret)))
        return web.Response(status=201)

    public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    keys = {name: base64.urlsafe_b64encode(raw).decode() for name, raw in (("p256dh", public), ("auth", secret))}
    with serving(web.post("/push", receive)) as url:
        yield {"endpoint": f"{url}/push", "keys": keys}, alerts


def test_one_alert_for_each_amber_item_that_is_not_being_looked_at(lab, visit, phone):
    subscription, alerts = phone
    watched = lab.chat("Say hello", say("Hello."), name="watched").done()
    screen = visit(session=watched, permissions=["notifications"])
    screen.page.evaluate(SUBSCRIBE, subscription)
    screen.button("List options")
    screen.choose("Alerts on this device")
    expect(screen.page.get_by_text("This device is told")).to_be_visible()
    assert screen.page.evaluate("navigator.serviceWorker.ready.then((own) => own.scope)") == f"{lab.url}/"

    watched.send("Break", fail("bad request"))
    screen.shows(watched, "needs_you")
    lab.chat("Finish quietly", say("Done.")).done()
    lab.chat("Ship it", bash("./deploy.sh"), name="ship")
    until(lambda: alerts)
    screen.page.close()
    lab.server().kill()
    lab.chat("Break too", fail("bad request"), name="other")
    until(lambda: len(alerts) > 1)
    assert [(each["title"], each["body"][:15]) for each in alerts] == [
        ("ship", "Run ./deploy.sh"),
        ("other", "API Error: 400 "),
    ]

    tapped = visit(PHONE)
    tapped.page.goto(f"{lab.url}/session/{alerts[1]['hostId']}#cockpit={alerts[1]['item']}")
    expect(tapped.inbox.get_by_role("article", name="other")).to_be_focused()


def test_no_second_alert_for_what_the_host_pushes(lab, phone):
    subscription, alerts = phone
    events = {"actionRequired": True, "stop": False, "error": False}
    lab.api("PUT", "/api/settings/notification-preferences", {"channels": {"webPush": True}, "events": events})
    lab.sign_in_cockpit().page_command(do="alerts", hasHostsPush=True, **subscription)
    lab.chat("Ship it", bash("./deploy.sh"), name="ship").next("permission_request")
    lab.chat("Break", fail("bad request"), name="broken")
    assert [each["title"] for each in until(lambda: alerts)] == ["broken"]
