// The service worker for alerts. It has a scope of its own, and controls no page.
declare const self: ServiceWorkerGlobalScope;

export {};

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { title, body, item, hostId } = event.data?.json() ?? {};
  const options = { body, tag: `cockpit:${item}`, icon: "/logo-256.png", data: { item, hostId } };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  const { item, hostId } = event.notification.data;
  const open = async () => {
    const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
    const path = hostId ? `/session/${encodeURIComponent(hostId)}` : "/";
    if (!page) return self.clients.openWindow(`${path}#cockpit=${encodeURIComponent(item)}`);
    page.postMessage({ type: "cockpit:open", item });
    return page.focus();
  };
  event.notification.close();
  event.waitUntil(open());
});
