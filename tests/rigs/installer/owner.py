"""Runs inside the machine that boot.sh starts: one of an owner's jobs, through the service's page."""

import json
import re
import subprocess
import sys
import urllib.request

PAGE = "http://127.0.0.1:8750"
browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())


def call(method, path, body=b"{}", kind="application/json"):
    request = urllib.request.Request(f"{PAGE}/api/v1{path}", body, {"content-type": kind}, method=method)
    return browser.open(request).read()


def check():
    findings = {its["subject"]: its for its in json.loads(call("POST", "/box/check"))["findings"]}
    health = {subject: its["health"] for subject, its in findings.items()}
    print(health)
    assert [health[subject] for subject in ("models", "deck", "camera", "speaker")] == ["ok", "ok", "fault", "fault"]


def restore():
    call("PUT", "/box", b'{"volume": 0.3}')
    backup = call("GET", "/backup", None)
    call("PUT", "/box", b'{"volume": 0.9}')
    print(call("PUT", "/backup", backup, "application/zip").decode())


def shut_down():
    assert json.loads(call("GET", "/box", None))["volume"] == 0.3
    print("Shutting down from the page", flush=True)
    call("POST", "/box/shut-down")


if __name__ == "__main__":
    journal = subprocess.run(["journalctl", "-o", "cat", "-u", "slapref"], capture_output=True, text=True).stdout
    browser.open(PAGE + re.findall(r"/pair\?code=[\w-]+", journal)[-1])
    for job in sys.argv[1:]:
        {"check": check, "restore": restore, "shut-down": shut_down}[job]()
