"""Real VS Code: code-server, shown in Chromium and driven by keyboard."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.editors.driving import PATIENCE_SECONDS, require, wait_for_text

USER_SETTINGS = {
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"]
MENU_MILLISECONDS = 10_000


class VSCode:
    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def text_of(self, selector):
        return "\n".join(self.page.locator(selector).all_inner_texts()).replace("\xa0", " ")

    def pick(self, query, label):
        """Choose from Quick Open."""

        def open_menu():
            self.press("F1")
            self.page.locator(".quick-input-box input").fill(query, timeout=MENU_MILLISECONDS)

        self._take_first(open_menu, ".quick-input-list", label)

    def run(self, command):
        self.pick(f">{command}", command)

    def open(self, name):
        self.pick(name, name)
        self.page.locator(f'.editor-instance .monaco-editor.focused[data-uri$="/{name}"]').wait_for()

    def editor_text(self):
        return self.text_of(".editor-instance .view-lines")

    def show_problems(self):
        self.run("Problems: Focus on Problems View")

    def codes(self):
        """Those in the Problems view, which leaves out hints."""
        return sorted(re.findall(r"[A-Z]+\d+", self.text_of(".markers-panel .marker-code")))

    def notifications(self):
        return self.text_of(".notification-list-item-message")

    def click(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def unsaved_tabs(self):
        return self.page.locator(".tab.dirty").count()

    def status(self):
        """What a screen reader says of the language status items."""
        return self.page.locator("#status\\.languageStatus").get_attribute("aria-label")

    def act(self, title):
        """Choose from the code actions at the cursor."""
        self._take_first(lambda: self.press("Control+."), ".action-widget", title)

    def _take_first(self, open_menu, menu, label):
        """A menu lists only what was ready when it opened, and any event may close it: open it until it is right."""
        row = f"{menu} .monaco-list-row.focused:visible"

        def first_row():
            self.press("Escape")
            with suppress(PlaywrightTimeout):
                open_menu()
                self.page.locator(row, has_text=label).wait_for(timeout=MENU_MILLISECONDS)
            return self.text_of(row)

        wait_for_text(first_row, label)
        self.press("Enter")


def code_server(home, extensions, *arguments):
    return [require("code-server"), "--user-data-dir", home / "user", "--extensions-dir", extensions, *arguments]


def offline(environment):
    # Without VSCODE_CLI, code-server takes PATH from a login shell.
    return {**environment, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}


@contextmanager
def serve(home, extensions, environment, settings):
    """Run code-server, and give its address."""
    user_settings, log = home / "user/User/settings.json", home / "code-server.log"
    user_settings.parent.mkdir(parents=True, exist_ok=True)
    user_settings.write_text(json.dumps(USER_SETTINGS | settings))
    flags = [
        "--bind-addr=127.0.0.1:0",
        "--auth=none",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-proxy",
    ]
    with (
        log.open("w") as output,
        subprocess.Popen(
            code_server(home, extensions, *flags), env=offline(environment), stdout=output, start_new_session=True
        ) as process,
    ):
        try:
            wait_for_text(log.read_text, "HTTP server listening")
            yield re.search(r"listening on http://([\d.:]+)", log.read_text())[1]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def visit(browser, address, folder, path, workspace=None, **page_options):
    with browser.new_context(**page_options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        payload = json.dumps([["openFile", f"vscode-remote://{address}{folder / path}"]])
        opened = {"workspace": workspace} if workspace else {"folder": folder}
        page.goto(f"http://{address}/?{urlencode({**opened, 'payload': payload})}")
        page.locator(".editor-instance .view-lines").wait_for()
        yield VSCode(page)
