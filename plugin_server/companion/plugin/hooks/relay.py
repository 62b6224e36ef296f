"""Passes a hook's input to Cockpit's server and prints the answer. Any import beyond these would double its time."""

import _socket
import os
import sys

os.chdir(sys.argv[1])  # a socket's path may have about 100 characters
connection = _socket.socket(_socket.AF_UNIX)
connection.settimeout(3)
connection.connect("server.sock")
process, search_path = os.environ.get("CLAUDE_PID", ""), os.environb.get(b"PATH", b"").hex()
hook = sys.stdin.buffer.read().replace(b"\n", b" ")
connection.sendall(
    b'{"do":"hook","pid":"%s","path":"%s","input":%s}\n' % (process.encode(), search_path.encode(), hook)
)
answer = b""
while part := connection.recv(65536):
    answer += part
sys.stdout.buffer.write(answer)
